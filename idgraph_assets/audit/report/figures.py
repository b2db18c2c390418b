"""The report's numbers. Each query returns a bounded number of rows, and values are masked as they arrive."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import batched
from typing import Any

from idgraph_assets.audit.report.drawings import Drawing, draw
from idgraph_assets.audit.report.mask import Mask
from idgraph_assets.config import GA4_TABLE
from idgraph_assets.graph.ids import built_plans, has_connections
from idgraph_assets.identity.plan import Plan
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import Row, Warehouse

BASES = ("key", "link", "session", "device")
OUTLIERS_SHOWN = 10
GROUPS_SHOWN = 6
SOURCES_PER_QUERY = 10


@dataclass(frozen=True)
class IdFigures:
    name: str
    noun: str
    ids: int
    identifiers: int
    matches: dict[str, Counter[str]]
    """By source: its rows on each basis, and under `none` the rest."""
    daily_matches: dict[date, Counter[str]]
    active: dict[date, int]
    arrivals: dict[date, int]
    untimed: int
    """The IDs that no source gives a time."""
    conflicts: list[Row]
    sizes: dict[str | None, dict[int, int]]
    """By key, or None for all keys: the groups of each size."""
    customer_key: str
    several_customers: list[Row]
    outliers: list[Row]
    outlier_counts: dict[tuple[str, str], int]
    changes: list[Row]
    funnel: dict[str, int]
    drawings: list[Drawing]

    @property
    def largest(self) -> int:
        return max(self.sizes[None], default=0)

    def with_several(self, key: str) -> int:
        return sum(ids for size, ids in self.sizes[key].items() if size > 1)


@dataclass(frozen=True)
class Figures:
    events: dict[date, int]
    """Of the GA4 days that the report reads."""
    dropped: list[Row]
    ids: list[IdFigures]
    revenue: list[Row]
    """By model and channel, over those days."""


def gather(warehouse: Warehouse, show_values: bool, days: int) -> Figures:
    plans, mask = built_plans(Run(warehouse.config, warehouse)), Mask(show_values)
    has_events = warehouse.config.ga4 and warehouse.has("ga4_shards")
    stored_days = _rows(warehouse, "event_days", limit=days) if has_events else []
    events = {row["event_date"]: row["events"] for row in stored_days}
    matches = _matches(warehouse, [plan.name for plan in plans], min(events, default=None))
    dropped = _rows(warehouse, "dropped") if warehouse.has("dropped_values") else []
    has_revenue = events and warehouse.config.journeys and warehouse.has("attribution")
    revenue = _rows(warehouse, "revenue", since=min(events)) if has_revenue else []
    return Figures(events, dropped, [_of_id(plan, plans, matches, dropped, mask) for plan in plans], revenue)


def _matches(warehouse: Warehouse, ids: list[str], since: date | None) -> list[Row]:
    """Counts by basis of each enriched table, and of GA4's by day."""
    order = warehouse.config.table_names

    def is_enriched(source: str) -> bool:
        name = f"enriched_{source}"
        columns = warehouse.columns(warehouse.table(name)) if ids and warehouse.has(name) else None
        return bool(columns) and {f"{id}_basis" for id in ids} <= {column.name for column in columns or []}

    def count(sources: list[str], since: date | None = None) -> list[Row]:
        return _rows(warehouse, "matches", sources=sources, since=since, ids=ids, bases=BASES)

    rows = count([GA4_TABLE], since) if since and is_enriched(GA4_TABLE) else []
    tables = [source for source in order if source != GA4_TABLE and is_enriched(source)]
    for chunk in batched(tables, SOURCES_PER_QUERY, strict=False):
        rows += count(list(chunk))
    return sorted(rows, key=lambda row: (order.index(row["table_name"]), row["seen_date"]))


def _of_id(plan: Plan, plans: list[Plan], matches: list[Row], dropped: list[Row], mask: Mask) -> IdFigures:
    warehouse, number = plan.run.warehouse, [each.name for each in plans].index(plan.name) + 1

    def rows(template: str, **values: Any) -> list[Row]:
        return _rows(warehouse, template, plan=plan, has_connections=has_connections(plan), **values)

    by_source: dict[str, Counter[str]] = {}
    for row in matches:
        by_source.setdefault(row["table_name"], Counter()).update(_bases(row, number))
    days = [row for row in matches if row["seen_date"]]
    sizes: dict[str | None, dict[int, int]] = {key: {} for key in (None, *plan.merged)}
    for row in rows("sizes"):
        sizes[row["key_name"]][row["size"]] = row["ids"]
    ids, identifiers = sum(sizes[None].values()), sum(size * count for size, count in sizes[None].items())

    key = _customer_key(plan)
    several = (
        rows("largest", key=key, at_least=2, limit=GROUPS_SHOWN) if max(sizes[key], default=0) > 1 else []
    )
    # A least size spares the query all groups but the very largest.
    largest = [
        size
        for size, count in sorted(sizes[None].items(), reverse=True)
        for _ in range(min(count, GROUPS_SHOWN))
    ]
    is_drawn = identifiers > ids or (ids and (plan.attached or plan.linked))
    drawn = (
        rows("largest", key=None, at_least=min(largest[:GROUPS_SHOWN]), limit=GROUPS_SHOWN)
        if is_drawn
        else []
    )
    outliers = rows("outliers", limit=OUTLIERS_SHOWN)
    arrivals = {row["seen_date"]: row["ids"] for row in rows("arrivals")}
    return IdFigures(
        name=plan.name,
        noun=plan.id.noun,
        ids=ids,
        identifiers=identifiers,
        matches={source: counts for source, counts in by_source.items() if counts.total()},
        daily_matches={row["seen_date"]: _bases(row, number) for row in days},
        active={row["seen_date"]: row[f"active_{number}"] for row in days},
        untimed=arrivals.pop(None, 0),
        arrivals=arrivals,
        conflicts=rows("conflicts") if warehouse.row_count(f"{plan.name}_conflicts") else [],
        sizes=sizes,
        customer_key=key,
        several_customers=[row | {"canonical_id": mask(plan.name, row["canonical_id"])} for row in several],
        outliers=[row | {"id": mask(row["key_name"], row["id"])} for row in outliers[:OUTLIERS_SHOWN]],
        outlier_counts={(row["key_name"], row["reason"]): row["alike"] for row in outliers},
        changes=rows("changes"),
        funnel=_funnel(plan, rows("valid_values")[0]["valid_values"], dropped, identifiers, ids),
        drawings=draw(plan, {row["canonical_id"]: row["identifiers"] for row in drawn}, mask),
    )


def _bases(row: Row, number: int) -> Counter[str]:
    counts = {basis: row[f"{basis}_{number}"] for basis in BASES}
    return Counter(counts | {"none": row["row_count"] - sum(counts.values())})


def _customer_key(plan: Plan) -> str:
    """The key of which one person should have one value: as far as names tell, else the most trusted."""
    named = (key for key in plan.merged if re.search("customer|account|member|^user_?id", key, re.I))
    return next(iter([*plan.id.do_not_merge_key, *named, *plan.merged]))


def _funnel(plan: Plan, valid: int, dropped: list[Row], identifiers: int, ids: int) -> dict[str, int]:
    own = (row for row in dropped if row["table_name"] in plan.all_tables and row["key_name"] in plan.merged)
    by_key = plan.record.get("identifiers_by_key", {})
    return {
        "Values read": valid + sum(row["dropped"] for row in own),
        "Valid values": valid,
        "Distinct identifiers": sum(by_key.get(key, 0) for key in plan.merged),
        "Identifiers with an ID": identifiers,
        plan.id.noun[0].upper() + plan.id.noun[1:]: ids,
    }


def _rows(warehouse: Warehouse, template: str, **values: Any) -> list[Row]:
    return warehouse.rows(warehouse.sql(f"audit/report/{template}", **values))
