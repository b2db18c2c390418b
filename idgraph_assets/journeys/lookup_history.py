"""<id>_lookup_history: whose each identifier was, from one run to another."""

from collections.abc import Iterator

from idgraph_assets.config import Config, Id
from idgraph_assets.identity.connections import commits
from idgraph_assets.identity.plan import is_switched_on, plan_of
from idgraph_assets.identity.tables import TOUCHED
from idgraph_assets.identity.touched import Trail
from idgraph_assets.steps import Batch, Declaration, OnForget, Run, Step, WholeStep
from idgraph_assets.steps.renames import carried_over
from idgraph_assets.warehouse import Change


def steps(config: Config) -> list[Step]:
    return [_step(id) for id in config.persistent_ids if is_switched_on(config, id)]


def _step(id: Id) -> Step:
    declared = Declaration(
        f"{id.name}_lookup_history",
        f"One row per merged identifier and stretch of time in which it had one {id.name}.",
        OnForget.DELETE_VERSIONS,
        {
            "canonical_id": f"The {id.name}.",
            "key_name": "The identifier's key.",
            "id": "Its normalized value.",
            "valid_from": "The start of the run that gave it this ID.",
            "valid_to": "The start of the run that took it away; NULL while it holds.",
            "int_id": "Its integer.",
        },
        cluster_by=("id",),
        is_lasting=True,
    )
    return WholeStep(
        tables=[declared, TOUCHED],
        stage="journeys",
        build=lambda run: _build(run, id, declared.name),
        inputs=lambda run: (commits(run, id.name), id.renamed_from),
        deps=(f"{id.name}_lookup",),
    )


def _build(run: Run, id: Id, name: str) -> Iterator[Batch]:
    warehouse, plan = run.warehouse, plan_of(run, id.name)
    if not plan.is_committed:
        yield Batch()
        return
    if id.renamed_from:
        yield from carried_over(run, {f"{id.renamed_from}_lookup_history": name})
    history = warehouse.table(name) if warehouse.has(name) else None
    sql, writes = warehouse.macros("journeys/lookup_history"), []
    trail = Trail(run, name, [f"{id.name}_lookup"])
    news = trail.can_follow and trail.news()
    if history:
        closed = warehouse.scratch(sql.closed(plan, history, run.started_at, news))
        if closed.row_count:
            writes.append(Change(name, warehouse.select_all(closed), sql.is_closing(closed)))
    log = trail.logged(None)
    yield Batch(
        [*writes, Change(name, sql.opened(plan, history, run.started_at, news)), *log.writes], log.state
    )
