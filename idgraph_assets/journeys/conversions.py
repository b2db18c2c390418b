"""ga4_transactions. A repeat or a refund may come days later, so a transaction ID is judged as a whole."""

from datetime import date

from idgraph_assets.identity.tables import TOUCHED
from idgraph_assets.identity.touched import Trail
from idgraph_assets.journeys.tables import CONVERSION_DAYS, CONVERSIONS, TRANSACTION_COLUMNS, TRANSACTIONS
from idgraph_assets.steps import Batch, Run, Step, WholeStep, daily
from idgraph_assets.warehouse import Change, Replace, View

REVISION = 2


def step() -> Step:
    return WholeStep(
        tables=[TRANSACTIONS, CONVERSIONS, TOUCHED],
        stage="journeys",
        revision=REVISION,
        build=_build,
        inputs=lambda run: run.version(CONVERSION_DAYS.name),
        deps=(CONVERSION_DAYS.name,),
    )


def _build(run: Run) -> Batch:
    warehouse, name = run.warehouse, CONVERSIONS.name
    view = View(TRANSACTIONS.name, warehouse.sql("journeys/transactions", columns=TRANSACTION_COLUMNS))
    whole = warehouse.sql("journeys/conversions", events=warehouse.table(CONVERSION_DAYS.name))
    trail = Trail(run, name, recipe=(REVISION, whole, warehouse.state.get(f"schema:{CONVERSION_DAYS.name}")))
    if not trail.is_kept:
        return Batch([Replace(name, whole), view])
    _, entries = daily.follow(run, name, CONVERSION_DAYS.name)
    write = _change(run, [day.date for day in entries]) if trail.can_follow else Replace(name, whole)
    log = trail.logged(None)
    return Batch([write, view, *log.writes], {**log.state, **daily.record(run, name, entries)})


def _change(run: Run, days: list[date]) -> Change:
    """Redoes these days, and the transaction IDs that have or had an event on them."""
    warehouse = run.warehouse
    is_changed = warehouse.matching("event_date", days)
    ids = warehouse.scratch(warehouse.sql("journeys/touched/transactions", is_changed=is_changed, days=days))
    is_redone = warehouse.matching("transaction_id", ids)
    events = warehouse.select_all(warehouse.table(CONVERSION_DAYS.name), f"{is_changed} or {is_redone}")
    query = warehouse.sql("journeys/conversions", events=warehouse.scratch(events))
    return Change(CONVERSIONS.name, query, f"{warehouse.matching('purchase_date', days)} or {is_redone}")
