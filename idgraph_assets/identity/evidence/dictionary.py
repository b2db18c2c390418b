"""Gives each new identifier an integer, and replaces the evidence of the sources that changed."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import batched
from typing import NamedTuple

from idgraph_assets import ga4, sources, suppression
from idgraph_assets.config import GA4_TABLE, Config
from idgraph_assets.errors import InputError
from idgraph_assets.identifiers import Slot
from idgraph_assets.identity import guards, nicknames
from idgraph_assets.identity.evidence import readings, respelling
from idgraph_assets.identity.evidence.readings import Reading
from idgraph_assets.identity.numbering import SIMILAR_NAMES, committed_ids, numbering
from idgraph_assets.identity.tables import DICTIONARY, DROPPED, EVIDENCE, TOUCHED, UNDATED, kept
from idgraph_assets.identity.touched import Trail
from idgraph_assets.steps import Batch, Run, Step, WholeStep
from idgraph_assets.warehouse import Change, Table

SOURCES_PER_QUERY = 16
_VALUE_COLUMNS = {
    "table_id": "INT64",
    "batch_date": "DATE",
    "row_id": "INT64",
    "seen_date": "DATE",
    **dict.fromkeys(["key_name", "id", "dropped_for"], "STRING"),
    **dict.fromkeys(["other_keys", "row_count", "first_seen", "last_seen"], "INT64"),
    "person_name": "STRING",
    "is_past": "BOOL",
    "fingerprint": "INT64",
}


class Cell(NamedTuple):
    """A key column of a source."""

    number: int
    key_type: int | None
    """None in an edge list, whose rows name their keys."""
    twins: Sequence[int]
    """The earlier columns that may hold the same key."""
    others: Sequence[int]
    list: Slot | None
    """If its cells list several values."""


def step(config: Config) -> Step:
    deps = [ga4.IDENTIFIERS] if config.ga4 else []
    if config.overrides:
        deps.append(sources.OVERRIDES_TABLE)
    for table in config.tables:
        deps += [kept(table.name).name] if table.keep_history else sources.deps(config, table)
    return WholeStep(
        tables=[DICTIONARY, EVIDENCE, DROPPED, TOUCHED],
        stage="identity",
        build=_build,
        inputs=lambda run: (
            readings.wanted(run),
            numbering(run),
            suppression.revision(run),
            [name for name in readings.stored(run) if readings.is_full_read_due(run, name)],
        ),
        deps=(*deps, *nicknames.deps(config)),
        sources=tuple(table.name for table in config.tables if not sources.file_of(config, table)),
        guard=guards.guard,
    )


def _build(run: Run) -> Iterator[Batch]:
    warehouse = run.warehouse
    if (
        "evidence" not in warehouse.state
        and warehouse.has(DICTIONARY.name)
        and warehouse.row_count(DICTIONARY.name)
    ):
        # Numbering would start over, and give strangers the same integer.
        raise InputError(
            f"{warehouse.place} has identifiers, but has lost its table idgraph_state. Restore the whole "
            "dataset from a backup, or start anew in another warehouse.dataset."
        )
    is_derived = SIMILAR_NAMES in readings.wanted(run)
    yield replace(_batch(run, list(readings.pending(run))), is_last=not is_derived)
    if is_derived:
        yield _batch(run, readings.similar_names(run))


def _batch(run: Run, pending: list[Reading]) -> Batch:
    warehouse, numbers, wanted = run.warehouse, numbering(run), readings.wanted(run)
    counters = {"revision": 0, "last_int_id": 0, "last_row_id": 0, **warehouse.state.get("evidence", {})}
    records = {name: record for name, record in readings.stored(run).items() if name in wanted}
    gone = [record["table_id"] for name, record in readings.stored(run).items() if name not in records]
    state = {"numbering": asdict(numbers), respelling.STATE: respelling.spellings(run.config)}
    if readings.is_intact(run) and not pending and not gone:
        return Batch(_pruning(run), state)

    values, counters["last_row_id"] = _read(run, pending, counters["last_row_id"])
    respelled, trail = respelling.Respelled.of(run, values), Trail(run, DICTIONARY.name)
    replaced = [reading for reading in pending if reading.replaces_rows]
    stale, outdated = (
        warehouse.sql(
            "identity/evidence/stale",
            readings=replaced,
            table_ids=numbers.tables,
            gone=gone,
            spares_unchanged=each,
        )
        for each in (False, True)
    )
    added, removed = values, _in_partitions(run, outdated, replaced, gone) if replaced or gone else None
    is_update = trail.is_kept and not (gone or respelled) and all(each.is_update for each in pending)
    if is_update and removed:
        changed = warehouse.scratch(warehouse.sql("identity/touched/rows", values=values, stale=outdated))
        differs = warehouse.matching("fingerprint", changed)
        added, removed = warehouse.scratch(warehouse.select_all(values, differs)), f"({stale}) and {differs}"
    new = warehouse.scratch(
        warehouse.sql(
            "identity/evidence/new_identifiers",
            seen=[added, respelled.table] if respelled else [added],
            known=warehouse.table(DICTIONARY.name) if warehouse.has(DICTIONARY.name) else None,
            last=counters["last_int_id"],
        )
    )
    counters["last_int_id"] += new.row_count or 0
    counters["revision"] += 1
    _advance_watermarks(run, pending, values)
    if SIMILAR_NAMES in records and (gone or any(reading.has_names for reading in pending)):
        records[SIMILAR_NAMES] = records[SIMILAR_NAMES] | {"version": None}
    for reading in pending:
        records[reading.name] = reading.record | {
            "table_id": numbers.tables[reading.name],
            "revision": counters["revision"],
        }
    encode = partial(
        warehouse.sql,
        "identity/evidence/encoded",
        values=added,
        key_types=numbers.keys,
        ga4_table_id=numbers.tables.get(GA4_TABLE, -1),
        cookies=sorted(ga4.device_keys(run.config)),
        undated=UNDATED,
    )
    encoded, logged = encode(dictionary=warehouse.table(DICTIONARY.name)), None
    if is_update:
        rows = warehouse.scratch(
            encode(dictionary=f"({warehouse.union([warehouse.table(DICTIONARY.name), new])})")
        )
        encoded, logged = (
            warehouse.select_all(rows),
            warehouse.sql("identity/touched/of_rows", added=rows, removed=removed),
        )
    repointed = respelled.repointed(new) if respelled else Batch()
    log = trail.logged(logged, counters["last_int_id"])
    writes = [
        *log.writes,
        Change(DICTIONARY.name, warehouse.select_all(new)),
        Change(EVIDENCE.name, encoded, removed),
        Change(DROPPED.name, _dropped(run, pending, values), stale if replaced or gone else None),
        *repointed.writes,
        *_pruning(run),
    ]
    state |= {"evidence": counters | {"sources": records}, **readings.day_record(run)}
    state |= {**repointed.state, **log.state}
    return Batch(writes, state, {"sources_read": len(pending), "new_identifiers": new.row_count or 0})


def _in_partitions(run: Run, stale: str, replaced: list[Reading], gone: list[int]) -> str:
    days = next((reading.days for reading in replaced if reading.name == GA4_TABLE), [])
    if gone or days is None:
        return stale
    return run.warehouse.sql("identity/evidence/in_partitions", condition=stale, days=[UNDATED, *days])


def _read(run: Run, pending: list[Reading], last_row_id: int) -> tuple[Table, int]:
    """Every value of the rows to read, one a row, and the last row number used."""
    warehouse, numbers, parts = run.warehouse, numbering(run), []
    for chunk in batched(pending, SOURCES_PER_QUERY, strict=False):
        lists = [(numbers.tables[each.name], n, slot) for each in chunk for n, slot in each.lists.items()]
        queries = [
            warehouse.sql(
                "identity/evidence/values",
                reading=reading,
                cells=_cells([numbers.keys.get(key or "") for key in reading.keys], reading.lists),
                has_lists=bool(lists),
                table_id=numbers.tables[reading.name],
                key_types=numbers.keys,
                first_row_id=last_row_id + number,
                row_id_step=len(chunk),
            )
            for number, reading in enumerate(chunk, 1)
        ]
        parts.append(warehouse.scratch(warehouse.union([f"({query})" for query in queries])))
        last_row_id += ((parts[-1].row_count or 0) + 1) * len(chunk)
        if lists:
            elements = [
                (*place, slot.separator, replace(slot, column="element", separator=None))
                for *place, slot in lists
            ]
            parts[-1] = warehouse.scratch(
                warehouse.sql("identity/evidence/with_lists", values=parts[-1], lists=elements)
            )
    return warehouse.combine(parts or [warehouse.no_rows(_VALUE_COLUMNS)]), last_row_id


def _cells(key_types: list[int | None], lists: dict[int, Slot]) -> list[Cell]:
    numbered = list(enumerate(key_types, 1))
    return [
        Cell(
            number,
            key_type,
            twins=[other for other, its_type in numbered if other < number and its_type == key_type],
            others=[other for other, _ in numbered if other != number],
            list=lists.get(number),
        )
        for number, key_type in numbered
    ]


def _dropped(run: Run, pending: list[Reading], values: Table) -> str:
    tables = numbering(run).tables
    rows = [
        (tables[each.name], day, count)
        for each in pending
        for day, count in each.forgotten.items()
        if count > 0
    ]
    forgotten = rows and run.warehouse.values(
        {"table_id": "INT64", "batch_date": "DATE", "row_count": "INT64"}, rows
    )
    return run.warehouse.sql(
        "identity/evidence/dropped", values=values, table_ids=tables, forgotten=forgotten
    )


def _advance_watermarks(run: Run, pending: list[Reading], values: Table) -> None:
    by_id = {numbering(run).tables[reading.name]: reading for reading in pending if reading.has_watermark}
    if not by_id:
        return
    # Rows dated in the future must not carry the watermark past rows still to come.
    query = run.warehouse.sql("identity/evidence/watermarks", values=values, today=run.started_at.date())
    for row in run.warehouse.rows(query):
        if row["table_id"] in by_id:
            by_id[row["table_id"]].record["watermark"] = row["watermark"].isoformat()


def _pruning(run: Run) -> list[Change]:
    """After an erasure, clears the dictionary of values whose rows are gone. It comes last."""
    warehouse = run.warehouse
    if not (listed := suppression.stored(run)):
        return []
    columns = {f"{name}_members": ["int_id"] for name in committed_ids(run)} | respelling.referrers(run)
    holders = [(warehouse.table(name), column) for name in columns for column in columns[name]]
    return [
        Change(
            DICTIONARY.name,
            delete=warehouse.sql("identity/evidence/unused_identifiers", suppression=listed, holders=holders),
        )
    ]
