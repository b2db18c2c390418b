"""The config's IDs as they were built."""

from collections.abc import Iterable
from itertools import batched

from idgraph_assets.errors import InputError, nearest
from idgraph_assets.identity.plan import Plan, plan_of
from idgraph_assets.identity.roles import likeliest_person_first
from idgraph_assets.steps import Run

_VALUES_PER_QUERY = 30_000


def in_lists[T: (int, str)](values: Iterable[T]) -> list[list[T]]:
    """Integers or IDs, as many at a time as a query's text has room for."""
    return [list(chunk) for chunk in batched(sorted(values), _VALUES_PER_QUERY, strict=False)]


def built_plans(run: Run) -> list[Plan]:
    """The published IDs: first the one that stands for a person, and devices last."""
    plans = [plan_of(run, id.name) for id in likeliest_person_first(run.config)]
    return [plan for plan in plans if all(level.is_committed for level in levels(plan))]


def levels(plan: Plan) -> list[Plan]:
    """The ID and every ID whose groups it takes whole, by inheriting or attaching them."""
    return [level for top in (plan, *plan.attaches) for level in top.lineage]


def plan_named(plans: list[Plan], name: str) -> Plan:
    names = [plan.name for plan in plans]
    if name not in names:
        raise InputError(f"No ID called '{name}' has been built. {nearest(name, names)}")
    return plans[names.index(name)]


def has_connections(plan: Plan) -> bool:
    return bool(plan.attaches) and plan.run.warehouse.has(f"{plan.name}_connections")


def members(plan: Plan, canonical_ids: list[str], limit: int) -> dict[str, list[int]]:
    """Up to `limit` merged and attached identifiers of each live ID, the most trusted first."""
    warehouse, found = plan.run.warehouse, dict[str, list[int]]()
    values = {"canonical_ids": canonical_ids, "limit": limit, "has_connections": has_connections(plan)}
    for row in warehouse.rows(warehouse.sql("graph/members", plan=plan, **values)):
        found.setdefault(row["canonical_id"], []).append(row["int_id"])
    return found
