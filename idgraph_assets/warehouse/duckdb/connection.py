"""DuckDB connections with our settings, and DuckDB's types in GoogleSQL's terms."""

from contextlib import suppress
from typing import Any

import duckdb

from idgraph_assets.warehouse.tables import Column

_TYPES = {
    "STRING": ["varchar", "uuid", "enum", "null"],
    "INT64": ["tinyint", "smallint", "integer", "bigint", "hugeint"],
    "FLOAT64": ["float", "double"],
    "NUMERIC": ["decimal"],
    "BOOL": ["boolean"],
    "BYTES": ["blob"],
    "TIMESTAMP": ["timestamp with time zone"],
    "DATETIME": ["timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"],
}
_TYPES["INT64"] += [f"u{name}" for name in _TYPES["INT64"]]
_GOOGLE_TYPE = {name: google for google, names in _TYPES.items() for name in names}


def local_connection(**settings: Any) -> duckdb.DuckDBPyConnection:
    """An in-memory connection that works in UTC and never downloads an extension."""
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            **settings,
        }
    )
    connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    with suppress(duckdb.Error):  # reusing blocks spares page faults, but needs a large mapping
        connection.execute("set block_allocator_memory = '10%'")
    return connection


def columns_of(relation: duckdb.DuckDBPyRelation) -> list[Column]:
    return [_column(name, type) for name, type in zip(relation.columns, relation.types, strict=True)]


def _column(name: str, type: Any, repeated: bool = False) -> Column:
    if type.id in ("list", "array"):
        return _column(name, type.children[0][1], repeated=True)
    if type.id == "struct":
        return Column(name, "STRUCT", repeated, tuple(_column(*member) for member in type.children))
    return Column(name, _GOOGLE_TYPE.get(type.id, type.id.upper()), repeated)
