"""Raw events as one relation in the export's schema, wherever they are. Every step reads shards here."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING

from idgraph_assets.errors import InputError
from idgraph_assets.ga4.listing import Part
from idgraph_assets.ga4.schema import EXPORT, REQUIRED, export_columns, unknown_paths
from idgraph_assets.ga4.shard import Shard
from idgraph_assets.ga4.tables import STORED_EVENTS
from idgraph_assets.steps import Day, Run
from idgraph_assets.steps.daily import in_batches
from idgraph_assets.warehouse import Column, Table
from idgraph_assets.words import some

if TYPE_CHECKING:
    from idgraph_assets.ga4.files import Files


def raw_events(run: Run, days: Mapping[Day, Sequence[Part]], columns: tuple[Column, ...] = EXPORT) -> str:
    """A query for `property`, `shard_date` and these columns of the export, from these days' parts."""
    dates: dict[Part, list[date]] = defaultdict(list)
    tables: dict[tuple[Column, ...], list[Part]] = defaultdict(list)
    for day, parts in days.items():
        for part in parts:
            if isinstance(part.source, Table):
                tables[_table_schema(run, part.source)].append(part)
            else:
                dates[part].append(day.date)
    staged = run.warehouse.stage(_files(run).query(dates, columns)) if dates else None
    return run.warehouse.sql("ga4/raw_events", staged=staged, tables=tables, columns=columns)


def stored_events(run: Run, shards: Mapping[Day, Shard], names: Sequence[str]) -> str:
    """A query for `property`, `shard_date` and the named columns of these stored days."""
    source = run.warehouse.table(STORED_EVENTS)
    return run.warehouse.sql("ga4/stored_days", source=source, names=names, condition=within(run, shards))


def within(run: Run, *shards: Mapping[Day, Shard]) -> str | None:
    """The condition that a row came from one of these shards. It names partitions, so that they prune."""
    if not any(shards):
        return None
    shard_dates, event_dates = defaultdict(set), set()
    for day, shard in (item for each in shards for item in each.items()):
        shard_dates[day.property].add(day.date)
        event_dates |= {day.date, *shard.rows}
    return run.warehouse.sql("ga4/within", shard_dates=shard_dates, event_dates=event_dates)


def count_rows(run: Run, parts: Collection[Part]) -> dict[Part, dict[date, int]]:
    """Each part's rows by event_date. A damaged file fails here, before anything is written."""
    known: dict[Part, dict[date, int]] = run.once("ga4 counts", dict)
    new = [part for part in dict.fromkeys(parts) if part not in known]
    if local := [part for part in new if not isinstance(part.source, Table)]:
        known |= _files(run).count(local)
        _warn_of_unknown(run, [path for part in local if known[part] for path in _files(run).unknown(part)])
    tables = {Day(p.property, p.date): p for p in new if isinstance(p.source, Table) and p.date}
    for batch in in_batches(tables):
        source = raw_events(run, {day: [tables[day]] for day in batch}, export_columns("event_date"))
        counts: dict[Part, dict[date, int]] = {tables[day]: {} for day in batch}
        for row in run.warehouse.rows(run.warehouse.sql("ga4/shard_counts", source=source)):
            part = tables[Day(row["property"], row["shard_date"])]
            if not row["event_date"]:
                raise InputError(f"The GA4 shard {part.source} has rows without an event_date. Repair them.")
            counts[part][row["event_date"]] = row["row_count"]
        known |= counts
    return {part: known[part] for part in parts}


def _files(run: Run) -> Files:
    from idgraph_assets.ga4.files import Files  # DuckDB and sqlglot are slow to import

    return run.once("ga4 files", lambda: Files(run.warehouse.spool, run.config.warehouse.memory_limit))


def _table_schema(run: Run, table: Table) -> tuple[Column, ...]:
    def read() -> tuple[Column, ...]:
        schema = tuple(run.warehouse.columns(table) or ())
        if missing := set(REQUIRED) - {column.name.lower() for column in schema}:
            raise InputError(f"The GA4 shard {table} lacks the column {min(missing)}. Restore or rename it.")
        _warn_of_unknown(run, unknown_paths(schema))
        return schema

    return run.once(f"ga4 schema {table}", read)


def _warn_of_unknown(run: Run, found: Sequence[str]) -> None:
    paths = list(dict.fromkeys(found))
    warning = f"The GA4 export has columns that idgraph does not know, and leaves out: {some(paths, 20)}."
    if paths and warning not in run.warnings:
        run.warnings.append(warning)
