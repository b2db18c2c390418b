"""`idgraph query`."""

import re
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from idgraph_assets.cli.options import DEFAULT_CONFIG, ConfigPath, Variables, load
from idgraph_assets.errors import InputError, WarehouseError

if TYPE_CHECKING:
    from idgraph_assets.warehouse import Warehouse


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def query(
    sql: Annotated[
        str, typer.Argument(metavar="SQL", help="One GoogleSQL SELECT, or - to read it from stdin.")
    ],
    config: ConfigPath = DEFAULT_CONFIG,
    var: Variables = None,
    format: Annotated[Format, typer.Option("--format", "-f", help="How to print the rows.")] = Format.table,
) -> None:
    """Query the output tables, read-only."""
    from idgraph_assets.cli import formats
    from idgraph_assets.warehouse import connect

    loaded = load(config, var)
    sql = sys.stdin.read() if sql == "-" else sql
    _require_select(sql)
    with connect(loaded, read_only=True) as warehouse:
        try:
            names, rows = warehouse.stream(sql)
        except WarehouseError as error:
            if not re.search("Binder Error|Catalog Error|Parser Error", str(error)):
                raise
            raise InputError(_with_cure(str(error), warehouse)) from None
        getattr(formats, f"print_{format}")(names, rows)


def _with_cure(message: str, warehouse: Warehouse) -> str:
    """DuckDB's own suggestion for a missing table is often one of its system tables."""
    missing = re.search(r"Table with name (.+?) does not exist", message)
    return warehouse.no_such_table(missing[1]) if missing else message


def _require_select(sql: str) -> None:
    """BigQuery has no read-only connection, and DuckDB's can still write files."""
    import sqlglot

    try:
        statements = [tree for tree in sqlglot.parse(sql, read="bigquery") if tree]
    except sqlglot.errors.SqlglotError as error:
        raise InputError(f"This is not valid GoogleSQL: {str(error).splitlines()[0]}") from None
    statements = [tree for tree in statements if not isinstance(tree, sqlglot.exp.Semicolon)]
    writes = (sqlglot.exp.DML, sqlglot.exp.Into)
    if (
        len(statements) != 1
        or not isinstance(statements[0], sqlglot.exp.Query)
        or statements[0].find(*writes)
    ):
        raise InputError("`idgraph query` is read-only: give it one SELECT.")
