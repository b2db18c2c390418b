"""Parquet and JSON lines, which bring their own types."""

import re
import shutil
from dataclasses import replace
from typing import Any

import duckdb

from idgraph_assets.errors import InputError
from idgraph_assets.sources.files.raw import RawFile, Request, readers
from idgraph_assets.sources.names import column_name, loosely
from idgraph_assets.warehouse.duckdb import columns_of
from idgraph_assets.warehouse.duckdb.dialect import duckdb_name, duckdb_path, duckdb_text

_IN_JSON = {"boolean", "bigint", "double"}
"""Any other type is DuckDB's guess at a string, or a number too long to be one."""
_IN_BIGQUERY = _IN_JSON | {"decimal", "blob", "date", "time", "timestamp", "timestamp with time zone"}
_WIDER = {
    **dict.fromkeys(["tinyint", "smallint", "integer", "utinyint", "usmallint", "uinteger"], "bigint"),
    **dict.fromkeys(["timestamp_s", "timestamp_ms", "timestamp_ns"], "timestamp"),
    "float": "double",
}
_READ_AS_TEXT = {"ubigint": "integer", "hugeint": "integer", "uhugeint": "integer"}


def open_parquet(request: Request, connection: duckdb.DuckDBPyConnection) -> RawFile:
    query = readers().parquet(duckdb_path(request.path))
    relation = connection.sql(query)
    types = [_portable(type, _IN_BIGQUERY) for type in relation.types]
    return _raw(request, connection, query, relation, types, _READ_AS_TEXT)


def open_json(request: Request, connection: duckdb.DuckDBPyConnection) -> RawFile:
    copy = request.new_copy()
    with request.text() as text, copy.open("w", encoding="utf-8") as file:
        shutil.copyfileobj(text, file)
    if not copy.stat().st_size:
        raise InputError(f"{request.path} is empty, so its columns are unknown. Export it again.")
    relation = connection.sql(readers().json_as_detected(duckdb_path(copy)))
    for name in relation.columns:
        # DuckDB gives the second spelling a suffix, under which it then finds no value.
        twin = re.sub(r"_\d+$", "", name)
        if twin not in relation.columns and twin.lower() in map(str.lower, relation.columns):
            raise InputError(f"{request.path} spells the field '{twin}' in several letter cases. Use one.")
    # A long whole number makes its column DOUBLE, and would lose digits.
    types = ["varchar" if type.id == "double" else _portable(type, _IN_JSON) for type in relation.types]
    names = [duckdb_name(name) for name in relation.columns]
    query = readers().json(duckdb_path(copy), zip(names, map(duckdb_text, types), strict=True))
    return _raw(request, connection, query, relation, types, {**_READ_AS_TEXT, "double": "float"})


def unreadable(request: Request, error: duckdb.Error) -> InputError:
    """DuckDB's own message may quote a row, so only its line number is passed on."""
    if re.search("(?i)maximum.*(line|object).size", str(error)):
        return InputError(f"{request.path} has a row of several megabytes, which is too long. Shorten it.")
    line = re.search(r"in (?:line|record/value) (\d+)", str(error))
    where = f"{request.path}, near line {line[1]}," if line else request.path
    return InputError(f"{where} is not a well-formed {request.suffix} table. Correct it, or export it again.")


def _raw(
    request: Request,
    connection: duckdb.DuckDBPyConnection,
    query: str,
    found: Any,
    types: list[str],
    readings: dict[str, str],
) -> RawFile:
    # A whole number may spell a day, as 20260131 does, so a time is judged by its digits.
    times = {loosely(name) for name, uses in request.usage.items() if "time" in uses and "key" not in uses}
    types = [
        "varchar"
        if type == "bigint" and loosely(name) in times and _may_be_days(connection, query, n)
        else type
        for n, (name, type) in enumerate(zip(found.columns, types, strict=True), 1)
    ]
    query = readers().by_position(query, types)
    columns = [
        replace(column, name=name)
        for name, column in zip(found.columns, columns_of(connection.sql(query)), strict=True)
    ]
    by_number = {n: readings[type.id] for n, type in enumerate(found.types, 1) if type.id in readings}
    return RawFile(query, columns, is_typed=True, readings=by_number)


def _may_be_days(connection: duckdb.DuckDBPyConnection, query: str, number: int) -> bool:
    """Not if its first value has the length of epoch seconds, milliseconds or microseconds."""
    return connection.execute(readers().first_length(query, number)).fetchone() not in [(10,), (13,), (16,)]


def _portable(type: Any, kept: set[str]) -> str:
    """A type that both engines have; text for the rest."""
    if type.id in ("list", "array") and type.children[0][1].id not in ("list", "array"):
        return f"{_portable(type.children[0][1], kept)}[]"
    if type.id == "struct" and type.children and all(column_name(name) for name, _ in type.children):
        members = (f"{duckdb_name(name)} {_portable(member, kept)}" for name, member in type.children)
        return f"struct({', '.join(members)})"
    return _WIDER.get(type.id) or (str(type).lower() if type.id in kept else "varchar")
