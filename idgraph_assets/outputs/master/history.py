"""<master>_history: every version of a master row."""

from collections.abc import Iterator

from idgraph_assets.config import MasterTable
from idgraph_assets.identity.tables import TOUCHED
from idgraph_assets.identity.touched import Trail
from idgraph_assets.outputs import owners
from idgraph_assets.outputs.master.current import column_descriptions
from idgraph_assets.outputs.master.fields import attributes_of
from idgraph_assets.steps import Batch, Declaration, OnForget, Run, Step, WholeStep
from idgraph_assets.steps.declarations import on_forget
from idgraph_assets.steps.renames import carried_over
from idgraph_assets.warehouse import Change, Column, RenameColumn


def step(master: MasterTable) -> Step:
    declared = Declaration(
        f"{master.name}_history",
        f"One row per version of a row of {master.name}.",
        OnForget.DELETE_VERSIONS,
        {
            **column_descriptions(master),
            "valid_from": "The start of the run that first had this version.",
            "valid_to": "The start of the run that ended it; NULL while it is current.",
            "*": "An attribute or ID of an earlier config, or an attribute before its type changed.",
        },
        cluster_by=(master.id,),
        is_lasting=True,
    )
    return WholeStep(
        tables=[declared, TOUCHED],
        stage="outputs",
        build=lambda run: _build(run, master),
        inputs=lambda run: (run.version(master.name), master.history_columns, master.renamed_from),
        deps=(master.name,),
    )


def _build(run: Run, master: MasterTable) -> Iterator[Batch]:
    warehouse, name, old = run.warehouse, f"{master.name}_history", master.renamed_from
    if not warehouse.has(master.name):
        yield Batch()
        return
    if old and on_forget(run, f"{old}_history") == OnForget.DELETE_VERSIONS:
        yield from carried_over(
            run, {f"{old}_history": name}, [old, f"{old}_event_days", owners.declared(old).name]
        )
    columns = warehouse.columns(warehouse.table(master.name)) or []
    for rename in _renames(run, master, columns):
        yield Batch([rename], is_last=False)
    yield _versions(run, master, columns)


def _versions(run: Run, master: MasterTable, columns: list[Column]) -> Batch:
    warehouse, name = run.warehouse, f"{master.name}_history"
    stored = _stored(run, master)
    watched = master.history_columns
    if watched is None:
        watched = [attribute.name for attribute in attributes_of(master) if not attribute.aggregate]
    trail = Trail(run, name, [master.name], (watched, columns))
    values = {
        "master": warehouse.table(master.name),
        "history": warehouse.table(name),
        "id": master.id,
        "stored": [column.name.lower() for column in stored],
        "now": run.started_at,
        "news": trail.can_follow and trail.news(),
    }
    writes = []
    if stored:
        compared = [column for column in columns if column.name in watched]
        closed = warehouse.scratch(
            warehouse.sql("outputs/master/closed_versions", compared=compared, **values)
        )
        if closed.row_count:
            stale = warehouse.sql("outputs/master/open_versions", closed=closed, **values)
            writes.append(Change(name, warehouse.select_all(closed), stale))
    opened = warehouse.sql("outputs/master/opened_versions", **values)
    log = trail.logged(None)
    return Batch([*writes, Change(name, opened), *log.writes], log.state)


def _renames(run: Run, master: MasterTable, columns: list[Column]) -> Iterator[RenameColumn]:
    """A renamed ID's column follows it. One whose type has changed is set aside under a dated name."""
    name, stored = f"{master.name}_history", {column.name.lower(): column for column in _stored(run, master)}
    earlier = (run.config.id(master.id).renamed_from or "").lower()
    if earlier in stored and master.id.lower() not in stored:
        yield RenameColumn(name, stored[earlier].name, master.id)
    for column in columns:
        if (old := stored.get(column.name.lower(), column)).sql_type != column.sql_type:
            yield RenameColumn(name, old.name, f"{old.name}_until_{run.started_at:%Y%m%d_%H%M%S}")


def _stored(run: Run, master: MasterTable) -> list[Column]:
    name = f"{master.name}_history"
    return (run.warehouse.has(name) and run.warehouse.columns(run.warehouse.table(name))) or []
