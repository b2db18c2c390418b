"""Tables that are kept day by day. The state records each table, day and version, with the day's rows."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import batched
from typing import Any, NamedTuple

from idgraph_assets.errors import TooLarge
from idgraph_assets.steps.run import Run, digest
from idgraph_assets.steps.step import Batch, Batches, Step
from idgraph_assets.warehouse import Drop

BATCH_SIZE = 250
"""The most days in a statement, well within BigQuery's 1,000 tables, 4,000 partitions and 1 MB of text.

A batch that is over the budget, which a free dry run shows, or that is too complex, is halved."""


class Day(NamedTuple):
    """The unit in which rows are replaced."""

    property: str
    """Empty where a day holds the rows of all GA4 properties."""
    date: date


class Entry(NamedTuple):
    version: str
    facts: Any = None
    """What else the step needs to know of the day's rows."""


@dataclass(frozen=True)
class Days:
    """The days of one batch."""

    new: list[Day]
    """To write."""
    old: list[Day]
    """To delete first."""
    later: list[Day] = field(default_factory=list)
    """Left for the batches after it."""
    facts: dict[Day, Any] = field(default_factory=dict)
    """The step may fill this, to have it recorded with the new days."""

    @property
    def dates(self) -> list[date]:
        return sorted({day.date for day in (*self.new, *self.old)})


def recorded(run: Run, table: str) -> dict[Day, Entry]:
    """The days that a table holds. Without the table, there is none."""
    return _entries(run, table) if run.warehouse.has(table) else {}


def record(run: Run, table: str, entries: Mapping[Day, Entry | None]) -> dict[str, Any]:
    """The state to write together with these days' rows. None removes a day."""
    lost = {} if run.warehouse.has(table) else dict.fromkeys(_entries(run, table))
    return {f"{table}/{day.date}/{day.property}": entry for day, entry in {**lost, **entries}.items()}


def stale(run: Run, held: Mapping[Day, Entry], wanted: Mapping[Day, str]) -> list[Day]:
    """The days that are missing, outdated or no longer wanted, and those that a full refresh covers."""
    differing = {
        day for day in {*held, *wanted} if wanted.get(day) != (held[day].version if day in held else None)
    }
    refreshed = {day for day in wanted if run.full_refresh and run.start <= day.date <= run.end}
    return in_order(differing | refreshed)


def follow(run: Run, table: str, source: str) -> tuple[dict[Day, Entry], dict[Day, Entry | None]]:
    """For a table drawn from a daily one: the days that it holds, and the entries of those to catch up on."""
    held, wanted = recorded(run, table), {day: entry.version for day, entry in recorded(run, source).items()}
    return held, {day: Entry(wanted[day]) if day in wanted else None for day in stale(run, held, wanted)}


def in_order(days: Iterable[Day]) -> list[Day]:
    return sorted(days, key=lambda day: (day.date, day.property))


def in_batches(days: Collection[Day]) -> list[list[Day]]:
    return [list(chunk) for chunk in batched(in_order(days), BATCH_SIZE, strict=False)]


@dataclass(frozen=True, kw_only=True)
class DailyStep(Step):
    """Replaces the days whose version has changed, in batches that each land with their record."""

    days: Callable[[Run], Mapping[Day, Any]]
    """Each day that the table should hold, with all that its rows depend on."""
    build: Callable[[Run, Days], Batch]
    """It is called at least once, so that the table exists and the rest of the step is done."""
    daily_table: str = ""
    """The table that holds the days, if it is not the first."""
    schema: Callable[[Run], Any] | None = None
    """For a table that can be rebuilt: when this changes, it is made anew."""
    before: Callable[[Run], Iterable[Batch]] = lambda run: ()
    rows_by_day: Callable[[Run], Mapping[date, int]] = lambda run: {}
    """For Dagster's metadata, where it is known without a query."""
    is_partitioned: bool = True
    """Whether Dagster shows its days, which costs time for each."""

    @property
    def table(self) -> str:
        return self.daily_table or self.name

    def version(self, run: Run) -> str:
        return digest(super().version(run), sorted(self._wanted(run).items()))

    def stale_days(self, run: Run) -> dict[Day, str | None]:
        """The days with work, and the version that each gets; None for one that goes."""
        wanted = self._wanted(run)
        return {day: wanted.get(day) for day in stale(run, recorded(run, self.table), wanted)}

    def batches(self, run: Run) -> Batches:
        for batch in self.before(run):
            yield replace(batch, is_last=False)
        schema = {f"schema:{self.table}": digest(self.schema(run))} if self.schema else {}
        if run.warehouse.has(self.table) and not schema.items() <= run.warehouse.state.items():
            cleared = record(run, self.table, dict.fromkeys(recorded(run, self.table)))
            yield Batch([Drop(self.table, is_remade=True)], cleared | dict.fromkeys(schema), is_last=False)
        work, held = self.stale_days(run), recorded(run, self.table)
        left, size = list(work), BATCH_SIZE
        while True:
            chunk, later = left[:size], left[size:]
            days = Days([day for day in chunk if work[day]], [day for day in chunk if day in held], later)
            try:
                batch = self.build(run, days)
                entries = {day: Entry(work[day] or "", days.facts.get(day)) for day in days.new}
                state = {**batch.state, **schema, **record(run, self.table, dict.fromkeys(chunk) | entries)}
                yield Batch(batch.writes, state, {"days": len(days.new), **batch.figures}, is_last=not later)
            except TooLarge:
                if len(chunk) <= 1:
                    raise
                size = len(chunk) // 2
                run.warehouse.drop_scratch()
                continue
            if not (left := later):
                return

    def _wanted(self, run: Run) -> dict[Day, str]:
        schema = self.schema(run) if self.schema else None
        return {day: day_version(self.revision, inputs, schema) for day, inputs in self.days(run).items()}


def day_version(revision: int, inputs: Any, schema: Any = None) -> str:
    return digest(revision, inputs, schema)


def _entries(run: Run, table: str) -> dict[Day, Entry]:
    prefix, found = f"{table}/", {}
    for name, entry in run.warehouse.state.items():
        if name.startswith(prefix):
            day, _, property = name.removeprefix(prefix).partition("/")
            found[Day(property, date.fromisoformat(day))] = Entry(*entry)
    return found
