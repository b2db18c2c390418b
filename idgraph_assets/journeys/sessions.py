"""ga4_sessions: the days' shares of each session put together, and its channel."""

from datetime import date
from typing import Any

from idgraph_assets.config import TRANSACTIONS_TABLE
from idgraph_assets.identifiers import bracketed, check_condition
from idgraph_assets.journeys.tables import SESSION_COLUMNS, SESSION_DAYS, SESSIONS, STORED_SESSIONS
from idgraph_assets.outputs.owners import ALL_DAYS, SESSION_VERSIONS
from idgraph_assets.steps import Batch, Run, Step, WholeStep, daily, digest
from idgraph_assets.warehouse import Change, Column, Replace, View

REVISION = 1
_RULES = f"{STORED_SESSIONS.name}:rules"
_KNOWN_TO_RULES = "property source medium campaign landing_page ga4_channel device_category country"


def step() -> Step:
    return WholeStep(
        tables=[SESSIONS, STORED_SESSIONS],
        stage="journeys",
        revision=REVISION,
        build=_build,
        inputs=lambda run: (_channels(run), run.version(SESSION_DAYS.name), run.version(TRANSACTIONS_TABLE)),
        deps=(SESSION_DAYS.name, TRANSACTIONS_TABLE),
        guard=_check_channels,
    )


def _channels(run: Run) -> list[tuple[str, str]]:
    assert run.config.journeys
    return [(channel.name, bracketed(channel.when)) for channel in run.config.journeys.channels]


def _check_channels(run: Run) -> None:
    if run.warehouse.state.get(_RULES) != digest(REVISION, _channels(run)):
        columns = [Column(name, "STRING") for name in _KNOWN_TO_RULES.split()]
        for name, condition in _channels(run):
            check_condition(run.warehouse, columns, condition, f"The `when` of the channel {name}")


def _build(run: Run) -> Batch:
    warehouse, name, rules = run.warehouse, STORED_SESSIONS.name, digest(REVISION, _channels(run))
    held, entries = daily.follow(run, name, SESSION_DAYS.name)
    state: dict[str, Any] = {_RULES: rules, **daily.record(run, name, entries)}
    view = View(SESSIONS.name, warehouse.sql("journeys/sessions", columns=SESSION_COLUMNS))
    versions = warehouse.state.get(SESSION_VERSIONS, {})
    if run.full_refresh or not held or warehouse.state.get(_RULES) != rules:
        return Batch(
            [Replace(name, _merged(run, "true")), view],
            state | {SESSION_VERSIONS: {ALL_DAYS: digest(versions)}},
        )
    if not entries:
        return Batch([view], state)
    change, dates = _change(run, [day.date for day in entries], [day.date for day in entries if day in held])
    state[SESSION_VERSIONS] = versions | {str(day): versions.get(str(day), 0) + 1 for day in dates}
    return Batch([change, view], state)


def _change(run: Run, changed: list[date], restated: list[date]) -> tuple[Change, list[date]]:
    """Redoes the sessions of these days. A narrow look finds all the days that they reach into."""
    warehouse = run.warehouse
    is_changed = warehouse.matching("event_date", changed)
    parts = warehouse.scratch(
        warehouse.sql("journeys/session_parts", is_changed=is_changed, restated=restated)
    )
    dates = [row["event_date"] for row in warehouse.rows(warehouse.sql("journeys/dates", parts=parts))]
    is_redone = warehouse.matching("session_key", parts)
    query = _merged(run, f"{warehouse.matching('event_date', dates)} and {is_redone}")
    scope = warehouse.matching("session_date", dates)
    return Change(STORED_SESSIONS.name, query, f"{scope} and {is_redone}", scope=scope), dates


def _merged(run: Run, condition: str) -> str:
    return run.warehouse.sql("journeys/stored_sessions", condition=condition, channels=_channels(run))
