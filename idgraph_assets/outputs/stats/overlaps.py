"""How many identifiers each source has, and the keys that join nothing although the config expects it."""

from collections import Counter
from collections.abc import Iterator

from idgraph_assets.identity.numbering import numbering
from idgraph_assets.identity.touched import Trail, by_identifier
from idgraph_assets.steps import Batch, Declaration, OnForget, Run
from idgraph_assets.warehouse import Table

HOLDINGS = Declaration(
    "id_holdings",
    "One row per identifier, with the sources that hold it.",
    OnForget.NOTHING,
    {"*": "A working column."},
    is_asset=False,
    is_optional=True,
    is_public=False,
)


def kept_holdings(run: Run) -> Iterator[Batch]:
    """These come before anything here is counted."""
    return by_identifier(run, HOLDINGS.name, lambda among: _query(run, among))


def _words(run: Run) -> range:
    return range(max(numbering(run).tables.values()) // 62 + 1)


def _query(run: Run, among: Table | None) -> str:
    return run.warehouse.sql("outputs/stats/holdings", words=_words(run), among=among)


def _holdings(run: Run) -> list[tuple[str, set[str], int]]:
    """Each key and set of tables, with the identifiers that just those hold."""

    def count() -> Iterator[tuple[str, set[str], int]]:
        numbers = numbering(run)
        keys = {number: key for key, number in numbers.keys.items()}
        warehouse, words = run.warehouse, _words(run)
        held = (
            warehouse.table(HOLDINGS.name) if Trail(run, HOLDINGS.name).is_kept else f"({_query(run, None)})"
        )
        for row in warehouse.rows(warehouse.sql("outputs/stats/table_counts", words=words, holdings=held)):
            bits = sum(row[f"word_{word}"] << 62 * word for word in words)
            tables = {table for table, number in numbers.tables.items() if bits >> number & 1}
            yield keys[row["key_type"]], tables, row["identifiers"]

    return run.once("holdings", lambda: list(count()))


def identifiers_by_table(run: Run) -> Counter[tuple[str, str]]:
    """By table and key. Call it only after id_dictionary is written."""
    found = Counter[tuple[str, str]]()
    for key, tables, identifiers in _holdings(run):
        found.update({(table, key): identifiers for table in tables})
    return found


def lone_sources(run: Run) -> Iterator[tuple[str, str, list[str]]]:
    """Each table that shares no value of a key, that key, and the other tables that have it."""
    config, own = run.config, {*run.config.table_names}
    for key in (key.name for key in config.keys if not key.parts):
        holders = [tables & own for name, tables, _ in _holdings(run) if name == key]
        tables = sorted(set[str]().union(*holders))
        alone = [table for table in tables if not any(each > {table} for each in holders)]
        for table in alone[: len(tables) - 1]:
            yield table, key, [other for other in tables if other != table]


def unmade_keys(run: Run) -> list[str]:
    """Those with parts that an ID merges by, and no row has."""
    config, held = run.config, {key for key, _, _ in _holdings(run)}
    merged = {key for id in config.ids for key in id.merge_by_keys}
    return [key.name for key in config.keys if key.parts and key.name in merged - held]
