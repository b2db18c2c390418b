"""Gives each row of some sources its owner, for a table that is worked out owner by owner.

A large DuckDB warehouse keeps these rows. A run then looks only at those that came or went, and at those with
an identifier or a session that has moved. Their owners, old and new, are the only ones to work out again.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from idgraph_assets.config import Config, Id
from idgraph_assets.identity.touched import Trail
from idgraph_assets.outputs import enrichment
from idgraph_assets.outputs.enrichment import Rows
from idgraph_assets.steps import Batch, Declaration, OnForget, Run, daily
from idgraph_assets.warehouse import Change, Drop, Replace, Table, Write

ALL_DAYS = "all"
SESSION_VERSIONS = "ga4_sessions:versions"
"""The state's entry with the `versions` of stored sessions."""
_VOLATILE = re.compile(r"\b(current_(date|time)\w*|select)\b|\b(now|today|rand\w*|\w*uuid\w*)\s*\(", re.I)
"""SQL that can give another value tomorrow for the same row."""


@dataclass(frozen=True)
class Source:
    rows: Rows
    ids: list[Id]
    cells: dict[str, str]
    """What is wanted of a row, as SQL over the identified rows."""
    results: dict[str, str]
    """`_owner` and whatever else follows from the IDs, as SQL over the cells `with_ids`."""
    versions: Mapping[str, Any]
    """By day, or for ALL_DAYS, something that changes whenever those rows do."""
    day: str | None = None
    """The column that those days are of."""
    judged_slots: Sequence[int] = ()
    time: str | None = None
    """A cell, if a row can change nothing that happened before it."""

    @property
    def identifiers(self) -> list[str]:
        return [f"_id_{number}" for number in range(1, len(self.rows.slots) + 1)]

    @property
    def columns(self) -> dict[str, str]:
        """The cells, and all that the IDs are found by."""
        names = [f"_key_{n}" for n, slot in enumerate(self.rows.slots, 1) if slot.type_column]
        if any(slot.is_named for slot in self.rows.slots):
            names.append("_trait_name")
        if self.rows.session:
            names.append("_session")
        return {name: name for name in (*self.identifiers, *names)} | self.cells


@dataclass(frozen=True)
class Owned:
    relations: list[str]
    """For each source: its cells and results, in the rows of the touched owners."""
    touched: Table | None = None
    """Their `_owner`s; None for all."""
    batch: Batch = field(default_factory=Batch)
    """Its writes must come before those that read the relations."""

    def is_touched(self, run: Run, owner: str, time: str | None = None) -> str | None:
        """The condition for what must be worked out again, by the columns of its owner and time."""
        sql = run.warehouse.macros("outputs/owners/kept")
        return str(sql.is_touched(owner, self.touched, time)) if self.touched else None

    def written(self, table: str, query: str, stale: str | None) -> Batch:
        """`query` gives the rows that replace the `stale` ones, or all."""
        write = Change(table, query, stale) if stale else Replace(table, query)
        return replace(self.batch, writes=[*self.batch.writes, write])


def declared(table: str) -> Declaration:
    return Declaration(
        _kept_name(table),
        f"One row per source row that {table} draws on, with its owner.",
        OnForget.REBUILD_OR_DROP,
        {"*": "A working column."},
        is_asset=False,
        is_optional=True,
        is_public=False,
    )


def by_event_day(run: Run, source: Source, table: str) -> Source:
    """For the rows of a daily step's table."""
    versions = {str(day.date): entry.version for day, entry in daily.recorded(run, table).items()}
    return replace(source, versions=versions, day="event_date")


def by_session_day(run: Run, source: Source) -> Source:
    return replace(source, versions=run.warehouse.state.get(SESSION_VERSIONS, {}), day="session_date")


def owned(
    run: Run,
    table: str,
    ids: list[Id],
    sources: list[Source],
    recipe: Any,
    *,
    is_wanted: bool = True,
    is_logged: bool = False,
) -> Owned:
    """For `table`, whose rows also depend on `recipe`. Only IDs may be logged: `forget` leaves the log."""
    warehouse, name, entry = run.warehouse, _kept_name(table), f"owners:{table}"
    writers = [each for id in ids for each in enrichment.id_tables(run.config, id)]
    trail = Trail(run, table, writers)
    if not (is_wanted and trail.is_kept and _can_be_kept(run.config, ids, sources)):
        log = trail.logged(None)
        writes = [Drop(name)] if warehouse.has(name) else []
        relations = [f"({_with_owners(run, each, _cells(run, each))})" for each in sources]
        return Owned(relations, None, Batch([*writes, *log.writes], log.state))

    sql = warehouse.macros("outputs/owners/kept")
    whole = sql.together(
        [_with_owners(run, each, _cells(run, each, n), True) for n, each in enumerate(sources)]
    )
    trail, state = replace(trail, recipe=(recipe, whole)), {entry: [each.versions for each in sources]}
    change: Write = Replace(name, whole)
    touched = None
    if trail.can_follow and warehouse.has(name):
        change, touched = _follow(run, trail, ids, sources, warehouse.state[entry])
    log = trail.logged(sql.logged(touched) if touched and is_logged else None)
    relations = [f"({sql.of_owners(warehouse.table(name), n, touched)})" for n in range(len(sources))]
    return Owned(relations, touched, Batch([change, *log.writes], {**state, **log.state}))


def _kept_name(table: str) -> str:
    return f"{table}_owned_rows"


def _can_be_kept(config: Config, ids: list[Id], sources: list[Source]) -> bool:
    """Whether a row's cells follow from the row, and its device from its own identifiers."""
    devices = [config.id(name) for id in ids for name in id.attach]
    return all(len(enrichment.id_tables(config, id)) == 1 for id in devices) and not any(
        _VOLATILE.search(cell) for source in sources for cell in source.cells.values()
    )


def _cells(run: Run, source: Source, number: int | None = None, **which: Any) -> str:
    """With the source's `number`, each row has a hash. `which` then picks some."""
    rows = source.rows
    if number is not None:
        hashed = run.warehouse.macros("outputs/owners/kept").hashed(source, number, **which)
        rows = replace(rows, relation=f"({hashed})")
    values = {"source": source, "rows": rows.identified(run), "is_kept": number is not None}
    return run.warehouse.sql("outputs/owners/cells", **values)


def _with_owners(run: Run, source: Source, cells: str, is_kept: bool = False) -> str:
    rows = enrichment.with_ids(run, source.rows, source.ids, f"({cells})", source.judged_slots)
    return run.warehouse.sql("outputs/owners/results", source=source, rows=rows, is_kept=is_kept)


def _follow(
    run: Run, trail: Trail, ids: list[Id], sources: list[Source], read: list[dict[str, Any]]
) -> tuple[Change, Table]:
    warehouse, sql = run.warehouse, run.warehouse.macros("outputs/owners/kept")
    kept, numbered = warehouse.table(_kept_name(trail.name)), list(enumerate(sources))
    days = {n: _changed_days(read[n], each.versions) for n, each in numbered if read[n] != each.versions}
    differing = warehouse.scratch(sql.differing(kept, sources, days))
    moved = warehouse.sql("outputs/owners/moved", kept=kept, sources=sources, news=trail.news())
    stale = warehouse.scratch(warehouse.union([differing, f"({moved})"]))
    old = warehouse.scratch(warehouse.select_all(kept, warehouse.matching("_row", stale)))
    parts = [warehouse.select_all(old, "false")]
    for n, source in numbered:
        added = _cells(run, source, n, days=days[n], among=differing) if n in days else None
        pending = warehouse.scratch(sql.pending(source, n, old, differing, added))
        if pending.row_count:
            parts.append(_with_owners(run, source, warehouse.select_all(pending), True))
    new = warehouse.scratch(sql.together(parts))
    members = [warehouse.table(f"{id.name}_members") for id in ids]
    touched = warehouse.scratch(sql.touched(old, new, members, trail.news()))
    return Change(kept.name, warehouse.select_all(new), warehouse.matching("_row", stale)), touched


def _changed_days(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[date] | None:
    """None for all."""
    changed = {day for day in {*old, *new} if old.get(day) != new.get(day)}
    return None if ALL_DAYS in changed else sorted(map(date.fromisoformat, changed))
