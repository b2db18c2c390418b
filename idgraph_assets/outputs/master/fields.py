"""For each attribute: which columns feed it, their common type, their order and how they combine."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from idgraph_assets.config import MasterTable
from idgraph_assets.config.masters import Attribute, SourceColumn
from idgraph_assets.errors import InputError
from idgraph_assets.identifiers import bracketed, check_condition, expression_type
from idgraph_assets.outputs.enrichment import Rows, rows_of
from idgraph_assets.sources.names import stored_name
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import has_column
from idgraph_assets.warehouse.tables import NUMBER_TYPES, TIME_TYPES

LAST_PRIORITY = 2**62
OTHER_ID = -1

Branch = tuple[str, int]
"""A source, and which of an attribute's columns from it: the query reads the source once for each.
For another ID, its name and OTHER_ID."""


@dataclass(frozen=True)
class Feed:
    """A source column of an attribute."""

    column: str
    type: str
    priority: int = 1
    order: tuple[str, str] | None = None
    """The direction and the type of its sort key. Columns that sort the same way share a cell."""
    order_by: str = ""
    conditions: tuple[str, ...] = ()
    """What its rows must meet."""
    slot: int | None = None
    """If it is a key column."""


@dataclass
class Field:
    """What is chosen or aggregated for an attribute. Most attributes have one; a sum of floats has two."""

    value: str
    """The cell of its candidate values."""
    cells: dict[str, str]
    """Its columns in a candidate row, with their types: the value and its sort keys."""
    order: list[tuple[str, str]]
    aggregate: str | None
    is_distinct: bool
    elements: int | None
    given: dict[Branch, dict[str, str]] = field(default_factory=dict)
    """The SQL with which each source fills those cells."""
    slots: dict[Branch, int] = field(default_factory=dict)
    """The sources that fill it from a key column, whose outliers it passes over."""

    @property
    def partial(self) -> dict[str, str]:
        """Its cells for some of a person's rows, from which the whole can still be worked out."""
        if self.aggregate and not self.is_distinct:
            return {self.value: f"{self.aggregate}(candidates.{self.value})"}
        return {cell: f"candidates.{cell}" for cell in self.cells}


@dataclass(frozen=True)
class Layout:
    fields: list[Field]
    columns: dict[str, str]
    """The SQL of each attribute, over the fields' results."""

    def given(self, branches: Iterable[Branch]) -> list[dict[str, str]]:
        return [
            {cell: sql for each in self.fields for cell, sql in each.given.get(branch, {}).items()}
            for branch in branches
        ]

    def fed_by(self, source: str) -> Layout:
        return Layout([each for each in self.fields if any(name == source for name, _ in each.given)], {})

    def key_slots(self, branches: list[Branch]) -> dict[str, list[int]]:
        """By a field's value cell, the slots of the key columns from which these sources fill it."""
        found = {each.value: [each.slots[b] for b in branches if b in each.slots] for each in self.fields}
        return {cell: slots for cell, slots in found.items() if slots}

    @property
    def branches(self) -> list[Branch]:
        return list(dict.fromkeys(branch for each in self.fields for branch in each.given))


def attributes_of(master: MasterTable) -> list[Attribute]:
    """The vendor's configs list the master's own ID as an attribute; it has its column already."""
    return [attribute for attribute in master.attributes if attribute.name != master.id]


def source_names(master: MasterTable) -> list[str]:
    return list(dict.fromkeys(source.table for each in master.attributes for source in each.source_columns))


def layout_of(run: Run, master: MasterTable) -> Layout:
    sql, layout = run.warehouse.macros("outputs/master/values"), Layout([], {})
    tables = {name: rows_of(run, name) for name in source_names(master)}
    for number, attribute in enumerate(attributes_of(master), 1):
        feeds, where = _feeds(run, attribute, tables), f"{master.name}.{attribute.name}"
        type = _common_type({feed.type for feed in feeds.values()})
        if attribute.aggregate == "sum" and type not in NUMBER_TYPES:
            raise InputError(f"{where} is a sum, but its source columns are not all numbers.")
        fields, layout.columns[attribute.name] = _Attribute(sql, attribute, feeds, f"value_{number}").built(
            type, where
        )
        layout.fields.extend(fields)
    return layout


@dataclass(frozen=True)
class _Attribute:
    sql: Any
    """The macros of sql/outputs/master/values.sql."""
    settings: Attribute
    feeds: dict[Branch, Feed]
    value: str

    def built(self, type: str, where: str) -> tuple[list[Field], str]:
        """Its fields, and the SQL of its column."""
        sql, aggregate, result = self.sql, self.settings.aggregate, f"chosen.{self.value}"
        if aggregate == "count" and not self.settings.distinct:
            ones = self._field("INT64", lambda feed: "1", "sum")  # so that partial counts add up
            return [ones], sql.converted(sql.or_else(result, 0), "NUMERIC", "INT64")
        if aggregate == "count":
            return [self._converted(type)], sql.or_else(result, 0)
        if aggregate == "sum" and type == "FLOAT64":
            small = self._field("NUMERIC", lambda feed: sql.small_part(feed.column), "sum")
            large = replace(self, value=f"{self.value}_large")._field(
                type, lambda feed: sql.large_part(feed.column), "sum"
            )
            return [small, large], sql.sum_of_parts(result, f"{result}_large")
        if aggregate == "sum" and type == "INT64":
            return [self._converted("NUMERIC")], sql.whole_sum(result, where)
        if self.settings.array_elements:
            return [self._converted(type)], sql.or_else(result, "[]")
        return [self._converted(type)], sql.converted(result, type, type)

    def _converted(self, type: str) -> Field:
        return self._field(
            type, lambda feed: self.sql.converted(feed.column, feed.type, type), self.settings.aggregate
        )

    def _field(self, type: str, convert: Callable[[Feed], str], aggregate: str | None) -> Field:
        value, feeds, settings = self.value, self.feeds, self.settings
        orders = sorted({feed.order for feed in feeds.values() if feed.order})
        sort_cells = {order: f"{value}_order_{number}" for number, order in enumerate(orders, 1)}
        cells = {value: type} | {cell: its_type for (_, its_type), cell in sort_cells.items()}
        # The value itself breaks the last tie.
        order = [*((cell, direction) for (direction, _), cell in sort_cells.items()), (value, "asc")]
        if len({feed.priority for feed in feeds.values()}) > 1:
            cells[f"{value}_priority"] = "INT64"
            order.insert(0, (f"{value}_priority", "asc"))
        made = Field(value, cells, order, aggregate, settings.distinct, settings.array_elements)
        for branch, feed in feeds.items():
            made.slots |= {branch: feed.slot} if feed.slot else {}
            made.given[branch] = {
                value: self.sql.candidate(settings, feed, convert(feed)),
                f"{value}_priority": str(feed.priority),
                **({sort_cells[feed.order]: feed.order_by} if feed.order else {}),
            }
        return made


def _common_type(types: set[str]) -> str:
    if len(types) == 1:
        return types.pop()
    if types <= NUMBER_TYPES:
        return next(type for type in ("FLOAT64", "BIGNUMERIC", "NUMERIC") if type in types)
    return "TIMESTAMP" if types <= TIME_TYPES else "STRING"


def _feeds(run: Run, attribute: Attribute, tables: dict[str, Rows]) -> dict[Branch, Feed]:
    if attribute.source_id:
        return {
            (attribute.source_id, OTHER_ID): Feed("other_id", "STRING", 1, ("desc", "INT64"), "last_seen")
        }
    feeds, uses = {}, Counter[str]()
    for source in attribute.source_columns:
        rows, conditions = tables[source.table], attribute.conditions(source)
        for condition in conditions:
            check_condition(run.warehouse, rows.columns, condition, f"The `where` of {attribute.name}")
        feed = _feed(run, attribute, source, rows)
        feeds[source.table, uses[source.table]] = replace(
            feed,
            conditions=tuple(map(bracketed, filter(None, [rows.where, *conditions]))),
            slot=rows.key_slots.get(feed.column),
        )
        uses[source.table] += 1
    return feeds


def _feed(run: Run, attribute: Attribute, source: SourceColumn, rows: Rows) -> Feed:
    sql, name = run.warehouse.macros("outputs/master/values"), source.column or attribute.name
    counts_rows = attribute.aggregate == "count" and not (
        attribute.distinct or source.column or has_column(rows.columns, stored_name(rows.columns, name))
    )
    if source.expression:
        setting = f"The expression of {attribute.name}"
        column, type = (
            bracketed(source.expression),
            expression_type(run.warehouse, rows.columns, source.expression, setting),
        )
    else:
        column, type = ("1", "INT64") if counts_rows else rows.column(name)
    if attribute.aggregate:
        return Feed(column, type)
    priority = LAST_PRIORITY if source.priority is None else source.priority
    order = rows.time if source.order_by == "time" else rows.column(source.order_by)
    if not order and source.order == "first":
        raise InputError(
            f"`order: first` has no effect on {attribute.name}, since {rows.name} has no time column. "
            "Give the table a time_column, or the source column an order_by."
        )
    if not order:
        return Feed(column, type, priority)
    direction = "asc" if source.order == "first" else "desc"
    if order == rows.time or order[1] in TIME_TYPES:
        return Feed(column, type, priority, (direction, "INT64"), sql.time_order(*order))
    sort_type = order[1] if order[1] == "INT64" else "FLOAT64" if order[1] in NUMBER_TYPES else "STRING"
    return Feed(column, type, priority, (direction, sort_type), order[0])
