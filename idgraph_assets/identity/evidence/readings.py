"""Decides what to read of each source: nothing, some days, or all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any

from idgraph_assets import ga4, sources, suppression
from idgraph_assets.config import GA4_TABLE, Config, SourceTable
from idgraph_assets.identifiers import Slot, made_keys, override_slots
from idgraph_assets.identity.evidence import kept_rows
from idgraph_assets.identity.numbering import OVERRIDES, SIMILAR_NAMES, keys_with_given_names, numbering
from idgraph_assets.identity.tables import DICTIONARY, DROPPED, EVIDENCE, NICKNAMES, kept
from idgraph_assets.identity.touched import Trail
from idgraph_assets.steps import Day, Run, daily, digest
from idgraph_assets.warehouse import Table

LATE_ROWS = timedelta(days=1)
REVISION = 4
"""Raising it reads every source again."""


@dataclass
class Reading:
    """Rows that replace a source's stored evidence: those of `days`, those from `since` on, or all."""

    name: str
    record: dict[str, Any]
    """What the state remembers of the source once this is written."""
    identified: str
    """A query with `fingerprint`, and with _key_n, _id_n and _dropped_n for each of `keys`."""
    keys: Sequence[str | None]
    """None for a column of an edge list."""
    lists: dict[int, Slot] = field(default_factory=dict)
    """By number, the columns whose cells list several values."""
    has_names: bool = False
    """Whether the query has _trait_name."""
    has_past: bool = False
    """Whether it has is_past."""
    forgotten: dict[date | None, int] = field(default_factory=dict)
    """How many rows the suppression list keeps out, by day."""
    days: list[date] | None = None
    since: date | None = None
    has_watermark: bool = False
    is_update: bool = False
    """Whether the stored rows were read by the same rules, so that those which are unchanged can stay."""
    replaces_rows: bool = True
    offered: Table | None = None
    """All the source's rows, where the query leaves out those that the evidence has."""


def keys_by_source(config: Config) -> dict[str, list[str]]:
    """Each source's keys; twice if a row may hold two values of one. An edge list may hold any key."""
    any_key = [key.name for key in config.keys if not key.parts]
    found = {GA4_TABLE: ga4.slot_keys(config)} if config.ga4 else {}
    for table in config.tables:
        keys = [column.key for column in table.key_columns]
        made = [key for key, _ in made_keys(config, keys, table.traits)]
        listed = [column.key for column in table.key_columns if column.split]
        found[table.name] = any_key if table.edge_columns else keys + made + listed
    if config.overrides:
        found[OVERRIDES] = config.key_names
    if named := [key for key in keys_with_given_names(config) if any(key in held for held in found.values())]:
        found[SIMILAR_NAMES] = named * 2
    return found


def stored(run: Run) -> dict[str, dict[str, Any]]:
    return run.warehouse.state.get("evidence", {}).get("sources", {})


def is_intact(run: Run) -> bool:
    return all(run.warehouse.has(table.name) for table in (DICTIONARY, EVIDENCE, DROPPED))


def wanted(run: Run) -> dict[str, dict[str, Any]]:
    """For each source, its `recipe` (how it is read) and the `version` of its rows."""
    config, versions, keys = run.config, dict[str, Any](), _keys_by_source(run)
    if ga4.slot_keys(config):
        versions[GA4_TABLE] = digest(sorted(_ga4_days(run).items()))
    for table in (table for table in config.tables if keys[table.name]):
        versions[table.name] = (
            run.version(kept(table.name).name) if table.keep_history else sources.version(run, table)
        )
    if config.overrides:
        versions[OVERRIDES] = run.version(sources.OVERRIDES_TABLE)
    if SIMILAR_NAMES in keys:
        versions[SIMILAR_NAMES] = run.version(NICKNAMES.name)
    return {name: {"recipe": _recipe(run, name), "version": version} for name, version in versions.items()}


def day_record(run: Run) -> dict[str, Any]:
    """The state that records the GA4 days of the evidence, once every pending reading is written."""
    entries = {day: daily.Entry(version) for day, version in _ga4_days(run).items()}
    return daily.record(run, EVIDENCE.name, dict.fromkeys(daily.recorded(run, EVIDENCE.name)) | entries)


def is_full_read_due(run: Run, name: str) -> bool:
    """Reading from a watermark misses deletions and very late rows, so it is trusted for some days only."""
    record = stored(run).get(name, {})
    if not record.get("is_partial"):
        return False
    last_full_read = datetime.fromisoformat(record["read_whole_at"]).date()
    return (run.started_at.date() - last_full_read).days >= run.config.full_read_days


def watermark(run: Run, table: SourceTable) -> date | None:
    """The day from which to read a table, if it need not be read whole."""
    latest = _usable(run, table.name).get("watermark")
    return date.fromisoformat(latest) - LATE_ROWS if latest else None


def pending(run: Run) -> Iterator[Reading]:
    """Of the user's sources."""
    for name, record in wanted(run).items():
        old = _usable(run, name)
        if name == SIMILAR_NAMES or (old and old["version"] == record["version"]):
            continue
        if name == GA4_TABLE:
            reading = _ga4(run, record, is_whole=not old)
        elif name == OVERRIDES:
            links = run.warehouse.sql("identity/evidence/override_links")
            reading = _from_text(
                run, name, record, f"({_fingerprinted(run, name, links)})", override_slots(run.config)
            )
        else:
            reading = _table(run, run.config.table(name), old | record)
        yield replace(reading, is_update=_is_alike(run, name))


def similar_names(run: Run) -> list[Reading]:
    """It is drawn from the stored evidence, so it is read once the other sources have been written."""
    record, old = wanted(run).get(SIMILAR_NAMES), _usable(run, SIMILAR_NAMES)
    if not record or (old and old["version"] == record["version"]):
        return []
    numbers, positions = numbering(run), keys_with_given_names(run.config)
    query = run.warehouse.sql(
        "identity/names/similar_values",
        positions={numbers.keys[key]: position for key, position in positions.items()},
        own_table_id=numbers.tables[SIMILAR_NAMES],
    )
    query = _fingerprinted(run, SIMILAR_NAMES, query)
    return [Reading(SIMILAR_NAMES, record, query, [None, None], is_update=_is_alike(run, SIMILAR_NAMES))]


def _keys_by_source(run: Run) -> dict[str, list[str]]:
    return run.once("keys by source", lambda: keys_by_source(run.config))


def _recipe(run: Run, name: str) -> str:
    config, numbers, cookies = run.config, numbering(run), ga4.device_keys(run.config)
    rules = [(numbers.keys[key], config.key(key).rules, key in cookies) for key in _keys_by_source(run)[name]]
    if name in (GA4_TABLE, OVERRIDES, SIMILAR_NAMES):
        return digest(REVISION, numbers.tables[name], rules)
    settings = config.table(name).model_dump(exclude={"enrich", "path", "may_shrink"}, exclude_defaults=True)
    return digest(REVISION, numbers.tables[name], rules, settings, suppression.revision(run))


def _usable(run: Run, name: str) -> dict[str, Any]:
    """The source's record, unless its stored evidence cannot be built on."""
    return stored(run)[name] if _is_alike(run, name) and not is_full_read_due(run, name) else {}


def _is_alike(run: Run, name: str) -> bool:
    """Whether the source's stored evidence was read as it would be now."""
    is_void = run.full_refresh or not is_intact(run)
    return not is_void and stored(run).get(name, {}).get("recipe") == _recipe(run, name)


def _ga4_days(run: Run) -> dict[Day, str]:
    days = daily.recorded(run, ga4.IDENTIFIERS) if ga4.slot_keys(run.config) else {}
    return {day: entry.version for day, entry in days.items()}


def _ga4(run: Run, record: dict[str, Any], is_whole: bool) -> Reading:
    warehouse, keys = run.warehouse, ga4.slot_keys(run.config)
    days = (
        None
        if is_whole
        else [day.date for day in daily.stale(run, daily.recorded(run, EVIDENCE.name), _ga4_days(run))]
    )
    condition = "true" if days is None else warehouse.matching("event_date", days)
    rows = warehouse.sql("identity/evidence/ga4_rows", keys=keys, condition=condition)
    forgotten = {day: n for day, n in ga4.forgotten_events(run).items() if days is None or day in days}
    reading = Reading(
        GA4_TABLE,
        record,
        _fingerprinted(run, GA4_TABLE, rows),
        keys,
        forgotten=dict(forgotten.items()),
        days=days,
    )
    held = {day.date for day in daily.recorded(run, EVIDENCE.name)}
    return replace(reading, replaces_rows=days is None or not held.isdisjoint(days))


def _table(run: Run, table: SourceTable, record: dict[str, Any]) -> Reading:
    located, since = sources.locate(run, table), watermark(run, table)
    # A file that changed has been parsed whole already, so a watermark would only lose exactness.
    has_watermark = bool(table.incremental_columns) and not (located.is_file or table.keep_history)
    warehouse, offered = run.warehouse, None
    if table.keep_history:
        rows = warehouse.select_all(warehouse.table(kept(table.name).name))
    elif has_watermark:
        record |= {"is_partial": True} if since else {"read_whole_at": run.started_at.isoformat()}
        rows = kept_rows.distinct_rows(located, located.column(table.incremental_columns[0]), since)
    else:
        rows = kept_rows.distinct_rows(located)
    rows = _fingerprinted(run, table.name, rows)
    if Trail(run, DICTIONARY.name).is_kept and _is_alike(run, table.name) and not has_watermark:
        offered, table_id = warehouse.scratch(rows), numbering(run).tables[table.name]
        rows = warehouse.sql("identity/touched/unread", offered=offered, table_id=table_id)
    reading = _from_text(run, table.name, record, *kept_rows.as_text(located, f"({rows})"))
    reading.offered = offered
    reading.has_names, reading.has_past = table.has_names, table.keep_history
    reading.since, reading.has_watermark = since, has_watermark
    reading.forgotten = {None: sources.forgotten_rows(run, table)}
    return reading


def _fingerprinted(run: Run, name: str, query: str) -> str:
    table_id = numbering(run).tables[name]
    return run.warehouse.sql("identity/evidence/fingerprinted", rows=f"({query})", table_id=table_id)


def _from_text(run: Run, name: str, record: dict[str, Any], rows: Table | str, slots: list[Slot]) -> Reading:
    identified = run.warehouse.macros("macros/values").with_identifiers(rows, slots)
    keys = [None if slot.type_column else slot.keys[0].name for slot in slots]
    lists = {number: slot for number, slot in enumerate(slots, 1) if slot.separator}
    return Reading(name, record, identified, keys, lists)
