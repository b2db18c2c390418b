"""Keeps erased people's events out of the stored days. A day's record counts its rows without them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from idgraph_assets.ga4.keys import key_columns, raw_slots
from idgraph_assets.ga4.layout import Member
from idgraph_assets.ga4.shard import Shard, held
from idgraph_assets.ga4.tables import STORED_EVENTS
from idgraph_assets.ga4.view import events_over, shown_members
from idgraph_assets.steps import Batch, Day, Run, digest
from idgraph_assets.steps.daily import record, recorded
from idgraph_assets.suppression import LIST, SESSION, Suppression, record_of, stored
from idgraph_assets.warehouse import Change, Table

SCREENED = "erasure:events"
"""The state entry with the `version` that all stored days were last screened for."""


@dataclass(frozen=True)
class ErasedEvents:
    table: Table
    counts: dict[Day, dict[date, int]]

    @classmethod
    def of(cls, run: Run, query: str) -> ErasedEvents:
        table, counts = run.warehouse.scratch(query), defaultdict[Day, dict[date, int]](dict)
        if table.row_count:
            for row in run.warehouse.rows(run.warehouse.sql("ga4/suppressed/event_counts", erased=table)):
                counts[Day(row["property"], row["shard_date"])][row["event_date"]] = row["row_count"]
        return cls(table, dict(counts))

    def taken_from(self, shards: Mapping[Day, Shard]) -> dict[Day, Shard]:
        return {
            day: replace(
                shard, rows={d: n - self.counts.get(day, {}).get(d, 0) for d, n in shard.rows.items()}
            )
            for day, shard in shards.items()
        }

    def purge(self, run: Run, suppression: Suppression) -> Batch:
        """What takes these events out of the stored days."""
        state = {SCREENED: version(run, suppression.record)}
        if not self.counts:
            return Batch([], state)
        sql, dates = run.warehouse.sql, {day for counts in self.counts.values() for day in counts}
        shards = {day: shard for day, shard in held(run, STORED_EVENTS).items() if day in self.counts}
        old = recorded(run, STORED_EVENTS)
        entries = {
            day: old[day]._replace(facts=shard.facts) for day, shard in self.taken_from(shards).items()
        }
        theirs = sql("ga4/suppressed/among_events", erased=self.table, days=dates)
        writes = [
            Change(STORED_EVENTS, delete=theirs, scope=run.warehouse.matching("event_date", dates)),
            Change(LIST, sql("ga4/suppressed/new_sessions", erased=self.table, suppression=suppression)),
        ]
        return Batch(writes, state | record(run, STORED_EVENTS, entries))


def version(run: Run, erasures: dict[str, Any] | None = None) -> str | None:
    """Changes with each erasure, and with the places where an event may name someone."""
    erasures, ga4 = erasures or record_of(run), run.config.ga4
    if not (erasures and ga4):
        return None
    spellings = [(key.name, key.normalizers, key.country_code) for key in run.config.keys]
    return digest(erasures["revision"], [*key_columns(run.config).items()], ga4.extra_columns, spellings)


def screened(
    run: Run, decoded: str, members: Sequence[Member], shards: Mapping[Day, Shard]
) -> tuple[str, dict[Day, Shard]]:
    """A query of newly decoded events, and their shards' row counts, without those of erased people."""
    if not (shards and (suppression := stored(run))):
        return decoded, dict(shards)
    # Each shard is judged alone, so that the days which share a run make no difference.
    erased = _find(run, suppression, f"(\n{decoded}\n)", members, across_days=False)
    if erased.counts:
        decoded = run.warehouse.sql("ga4/suppressed/remaining_events", decoded=decoded, erased=erased.table)
    return decoded, erased.taken_from(shards)


def rescreening(run: Run) -> Iterator[Batch]:
    """After a change of key columns, stored events may turn out to be an erased person's."""
    if (suppression := stored(run)) and run.warehouse.state.get(SCREENED) != version(run):
        yield among_stored(run, suppression).purge(run, suppression)


def among_stored(run: Run, suppression: Suppression) -> ErasedEvents:
    return _find(run, suppression, run.warehouse.table(STORED_EVENTS), shown_members(run), across_days=True)


def _find(
    run: Run, suppression: Suppression, source: Table | str, members: Sequence[Member], across_days: bool
) -> ErasedEvents:
    """Consent plays no part here: an event that may not link its identifiers still holds them."""
    _, values, slots = raw_slots(run, members)
    query = run.warehouse.sql(
        "ga4/suppressed/events",
        suppression=suppression,
        events=events_over(run, members, source),
        values=values,
        slots=slots,
        across_days=across_days,
        session_key=SESSION,
    )
    return ErasedEvents.of(run, query)
