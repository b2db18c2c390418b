"""What a run comes to. The terminal and Dagster's log say the same. It costs no query."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import ByteSize

from idgraph_assets import ga4
from idgraph_assets.defs.agenda import has_news
from idgraph_assets.identity.safeguards import WORK
from idgraph_assets.steps import Run, Step
from idgraph_assets.steps.step import Figures
from idgraph_assets.words import counted, days_in_words


@dataclass(frozen=True)
class Summary:
    run_id: str
    built: Sequence[str]
    """The steps that had work."""
    work: str
    figures: dict[str, int | float]
    """`events`, and each ID's as `<id>/<figure>`."""
    rows: list[tuple[str, str]]
    """The main figures in words: each number, and what it counts."""
    warnings: Sequence[str]
    notes: Sequence[str]

    @classmethod
    def of(
        cls, run: Run, steps: Sequence[Step], built: Mapping[str, Figures], days: Sequence[date]
    ) -> Summary:
        work = "nothing new"
        if has_news(steps, built):
            span = days and (
                str(days[0]) if len(days) == 1 else f"{len(days):,} days ({days[0]} to {days[-1]})"
            )
            work = f"built {counted(len(built), 'step')}" + (f" over {span}" if span else "")
        notes, figures = [*run.notes, f"Tables: {run.warehouse.place}"], _figures(run, built)
        if run.config.ga4 and (waiting := ga4.waiting_days(run)):
            notes.insert(
                0, f"Still to load: {days_in_words(waiting)}. A run without a range of days loads them all."
            )
        return cls(
            run.id,
            list(built),
            work,
            figures,
            list(_rows(run, figures)),
            list(dict.fromkeys(run.warnings)),
            notes,
        )

    def text(self, name: str) -> str:
        return "\n".join(
            [f"{name}: {self.work}", *(f"  {number} {label}" for number, label in self.rows), *self.notes]
        )


def _figures(run: Run, built: Mapping[str, Figures]) -> dict[str, int | float]:
    figures: dict[str, int | float] = {"events": ga4.event_count(run)} if run.config.ga4 else {}
    for id in run.config.ids:
        if totals := run.warehouse.state.get(f"id:{id.name}", {}).get("figures"):
            done = built.get(f"{id.name}_lookup", {})
            figures |= {
                f"{id.name}/{name}": n
                for name, n in (totals | {name: done.get(name, 0) for name in WORK}).items()
            }
    return figures


def _rows(run: Run, figures: dict[str, int | float]) -> Iterator[tuple[str, str]]:
    if "events" in figures:
        yield f"{figures['events']:,}", "events"
    for id in run.config.ids:
        if f"{id.name}/ids" in figures:
            identifiers, outliers = (
                int(figures[f"{id.name}/{name}"]) for name in ("identifiers", "outliers")
            )
            detail = f"from {counted(identifiers, 'identifier')}; {counted(outliers, 'outlier')} set aside"
            yield f"{figures[f'{id.name}/ids']:,}", f"{id.noun} ({id.name}), {detail}"
    if run.warehouse.engine.budget:
        yield ByteSize(run.warehouse.bytes_billed).human_readable(decimal=True, separator=" "), "billed"
