"""Each conversion's path, and the credit that each model gives to the sessions on it."""

from dataclasses import replace
from typing import Any

from idgraph_assets.config import SESSIONS_TABLE, TRANSACTIONS_TABLE, Config, Id
from idgraph_assets.identity.tables import TOUCHED
from idgraph_assets.journeys.tables import ATTRIBUTION, BY_CHANNEL, CONVERSIONS, PATHS, STORED_SESSIONS
from idgraph_assets.outputs import enriched, enrichment, owners
from idgraph_assets.outputs.owners import ALL_DAYS, Source
from idgraph_assets.steps import Batch, Run, Step, WholeStep
from idgraph_assets.warehouse import View

REVISION = 2
MODELS = ("first_touch", "last_touch", "last_non_direct", "linear", "position", "time_decay")
_OF_SESSIONS = "session_id started_at channel source medium campaign"
_OF_CONVERSIONS = """property event_id event_name transaction_id purchase_date purchased_at revenue
    is_conversion session_id"""


def step(config: Config) -> Step:
    ids, sources = enrichment.visitor_ids(config), (SESSIONS_TABLE, TRANSACTIONS_TABLE)
    read = [*sources, *(table for id in ids for table in enrichment.id_tables(config, id))]

    def inputs(run: Run) -> Any:
        return config.journeys, enriched.shape(run, SESSIONS_TABLE), [*map(run.version, read)]

    return WholeStep(
        tables=[ATTRIBUTION, BY_CHANNEL, PATHS, owners.declared(PATHS.name), TOUCHED],
        stage="journeys",
        revision=REVISION,
        build=_build,
        inputs=inputs,
        deps=(*sources, *enrichment.id_deps(config, ids)),
    )


def _build(run: Run) -> Batch:
    warehouse = run.warehouse
    ids = [id for id in enrichment.visitor_ids(run.config) if enrichment.is_built(run, id)]
    sessions = _source(run, ids, SESSIONS_TABLE, STORED_SESSIONS.name, _OF_SESSIONS, ["session_id"])
    sources = [
        owners.by_session_day(run, sessions),
        _source(run, ids, TRANSACTIONS_TABLE, CONVERSIONS.name, _OF_CONVERSIONS, ["session_id", "event_id"]),
    ]
    owned = owners.owned(run, PATHS.name, ids, sources, (REVISION, run.config.journeys))
    relations = dict(zip(("sessions", "conversions"), owned.relations, strict=True))
    is_touched = owned.is_touched(run, "conversions._owner", "purchased_at")
    query = warehouse.sql("journeys/paths", journeys=run.config.journeys, is_touched=is_touched, **relations)
    batch = owned.written(PATHS.name, query, owned.is_touched(run, "journey", "converted_at"))
    views = [
        View(ATTRIBUTION.name, warehouse.sql("journeys/attribution", models=MODELS)),
        View(BY_CHANNEL.name, warehouse.sql("journeys/attribution_by_channel")),
    ]
    return replace(batch, writes=[*batch.writes, *views])


def _source(run: Run, ids: list[Id], name: str, table: str, columns: str, loners: list[str]) -> Source:
    """A journey is a visitor's. A row without one goes by the first of `loners` that it has."""
    rows = replace(enrichment.rows_of(run, name), relation=str(run.warehouse.table(table)))
    cells = {each: each for each in columns.split()}
    visitor = enrichment.visitor(run, replace(rows, cookie="cookie"), ids)
    if enrichment.goes_by_cookie(run.config, ids):
        cells["cookie"] = str(rows.cookie)
    results = {"_owner": run.warehouse.macros("journeys/macros").journey(visitor, loners)}
    if name == TRANSACTIONS_TABLE:
        results["visitor_id"] = visitor
    return Source(rows, ids, cells, results, {ALL_DAYS: run.version(name)}, time=rows.time and rows.time[0])
