"""References to tables and their columns, the same on both engines."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from idgraph_assets.errors import InputError, nearest
from idgraph_assets.warehouse.templates import quote

NUMBER_TYPES = {"INT64", "FLOAT64", "NUMERIC", "BIGNUMERIC"}
TIME_TYPES = {"DATE", "DATETIME", "TIMESTAMP"}
RESERVED_PREFIXES = "_(?:table_|file_|partition|row_timestamp|_root__|colidentifier|change_)"
"""A pattern for the starts of column names that BigQuery keeps for itself."""


@dataclass(frozen=True)
class Table:
    """Renders as a quoted GoogleSQL name."""

    name: str
    dataset: str | None = None
    project: str | None = None
    row_count: int | None = field(default=None, compare=False)
    """Known for scratch tables."""

    def __str__(self) -> str:
        return ".".join(quote(part) for part in (self.project, self.dataset, self.name) if part)


@dataclass(frozen=True)
class NoRows(Table):
    """Stands in for a scratch table that is known to be empty. `name` is a query with its columns."""

    row_count: int | None = 0

    def __str__(self) -> str:
        return f"({self.name})"


@dataclass(frozen=True)
class TableInfo:
    """What the warehouse knows of a table without a scan."""

    table: Table
    version: str | None
    """Changes whenever the rows do. None where that cannot be known, as for a BigQuery view."""
    row_count: int | None


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """A GoogleSQL name: STRING, INT64, FLOAT64, NUMERIC, BOOL, DATE, DATETIME, TIMESTAMP, STRUCT ..."""
    repeated: bool = False
    fields: tuple[Column, ...] = ()

    @property
    def sql_type(self) -> str:
        members = ", ".join(f"{quote(member.name)} {member.sql_type}" for member in self.fields)
        element = f"STRUCT<{members}>" if self.type == "STRUCT" else self.type
        return f"ARRAY<{element}>" if self.repeated else element


def find_column(columns: Sequence[Column], path: str, where: str) -> tuple[str, Column]:
    """The SQL for a column that a user named, such as `ecommerce.transaction_id`, and the column.

    Letter case and stray spaces do not matter. `where` names the table in the error.
    """
    if found := _walk(columns, path):
        return ".".join(quote(column.name) for column in found), found[-1]
    raise InputError(f"{where} has no column '{path}'. {nearest(path, _paths(columns))}")


def has_column(columns: Sequence[Column], path: str) -> bool:
    return bool(_walk(columns, path))


def _walk(columns: Sequence[Column], path: str) -> list[Column]:
    for column in columns:
        if _folded(column.name) == _folded(path):
            return [column]
    head, _, rest = path.partition(".")
    for column in columns:
        if (
            _folded(column.name) == _folded(head)
            and not column.repeated
            and (inner := _walk(column.fields, rest))
        ):
            return [column, *inner]
    return []


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _paths(columns: Sequence[Column]) -> list[str]:
    nested = [
        replace(member, name=f"{column.name}.{member.name}") for column in columns for member in column.fields
    ]
    return [column.name for column in columns] + (_paths(nested) if nested else [])
