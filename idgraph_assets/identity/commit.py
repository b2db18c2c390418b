"""One commit per ID: its groups, changes and input versions are written in a single transaction."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from idgraph_assets import suppression
from idgraph_assets.config import Config, Id
from idgraph_assets.errors import IdGraphError
from idgraph_assets.identity import anomalies, nicknames, safeguards, tables
from idgraph_assets.identity.evidence import readings
from idgraph_assets.identity.grouping import Grouping, is_regrouped_edge, regroup, salt
from idgraph_assets.identity.numbering import numbering
from idgraph_assets.identity.plan import Plan, built_deps, evidence_deps, plan_of
from idgraph_assets.identity.touched import Trail
from idgraph_assets.steps import Batch, Run, Step, WholeStep, digest
from idgraph_assets.steps.renames import carried_over
from idgraph_assets.warehouse import EVERY_ROW, Change, Replace, Table, View, Write

REVISION = 2
"""Raising it regroups everyone."""
CHANGE_COLUMNS = {"old_id": "STRING", "new_id": "STRING", "change": "STRING", "changed_at": "TIMESTAMP"}
CONFLICT_COLUMNS = {"key_name": "STRING", "id": "STRING", "canonical_id": "STRING"}
ROUND_COLUMNS = {"id_name": "STRING", "iteration": "INT64", "updates": "INT64", "run_at": "TIMESTAMP"}
_STORED = ("outliers", "conflicts", "changes", "members", "graph", "anchors")
_DEBUG = ("debug_edges", "debug_nodes", "debug_groups")


def step(config: Config, id: Id) -> Step:
    parts = (
        "lookup",
        *_STORED,
        "stand_ins",
        "nodes",
        "degrees",
        "redirects",
        "keys",
        "tables",
        *(_DEBUG if config.keep_debug_tables else ()),
    )
    return WholeStep(
        tables=[*tables.of_id(config, id, *parts), tables.ITERATIONS, tables.TOUCHED],
        stage="identity",
        revision=REVISION,
        build=lambda run: _build(plan_of(run, id.name)),
        inputs=lambda run: _inputs(plan_of(run, id.name)),
        deps=(
            *evidence_deps(config),
            *nicknames.deps(config),
            *built_deps(config, id.inherited, "lookup", "outliers"),
        ),
        may_stop=lambda run: safeguards.is_guarded(run, id),
    )


def _inputs(plan: Plan) -> Any:
    run, stored = plan.run, readings.stored(plan.run)
    return (
        _recipe(plan),
        plan.keys,
        plan.id.model_dump(
            include={"attach", "link_keys", "source_tables", "renamed_from", "names_must_agree"}
        ),
        (plan.accounts, plan.contacts, run.version(tables.NICKNAMES.name)),
        {table: stored.get(table, {}).get("revision") for table in plan.all_tables},
        [run.config.anomalies_of(key) for key in plan.keys],
        [(lower.name, lower.record.get("commit")) for lower in plan.inherits],
        [table and run.version(table.name) for table in (plan.rules, plan.refusals)],
        run.config.keep_debug_tables,
    )


def _recipe(plan: Plan) -> str:
    """The settings that can change a group whose edges are the same."""
    config = plan.run.config
    merged = [(config.key(key).spelling, number) for key, number in plan.merged.items()]
    return digest(
        REVISION, merged, plan.id.do_not_merge_key, plan.has_stand_ins, plan.is_persistent, config.id_salt
    )


def _build(plan: Plan) -> Iterator[Batch]:
    run = plan.run
    if missing := [lower.name for lower in plan.inherits if not lower.is_committed]:
        run.warnings.append(f"{plan.name} is skipped, because {missing[0]} has not been built.")
        yield Batch()
        return
    if run.warehouse.state.get("numbering") != asdict(numbering(run)):
        raise IdGraphError(
            "id_dictionary is older than the config. Materialize it first, or use `idgraph run`."
        )
    if (old := plan.id.renamed_from) and f"id:{old}" in run.warehouse.state:
        yield from _taken_over(run, plan.id, old)
    yield from anomalies.counts(plan)
    yield _commit(plan)


def _taken_over(run: Run, id: Id, old: str) -> Iterator[Batch]:
    record = {"hashed_name": old} | run.warehouse.state[f"id:{old}"] | {"has_stand_ins": False}
    state: dict[str, Any] = {f"id:{id.name}": record, f"id:{old}": None}
    if erasures := suppression.record_of(run):
        by_id = {
            part: erasures[part] | {id.name: erasures[part][old]}
            for part in ("hubs", "leaving")
            if old in erasures[part]
        }
        state[suppression.STATE] = erasures | by_id
    every_table = [table.name for table in tables.of_id(run.config, id.model_copy(update={"name": old}))]
    return carried_over(run, {f"{old}_{part}": f"{id.name}_{part}" for part in _STORED}, every_table, state)


def _commit(plan: Plan) -> Batch:
    run, warehouse, record = plan.run, plan.run.warehouse, plan.record
    is_intact = all(
        warehouse.has(f"{plan.name}_{part}") for part in ("members", "graph", "changes", "conflicts")
    )
    is_intact &= plan.has_anchors or not plan.is_persistent
    from_scratch = run.full_refresh or not is_intact or record.get("recipe") != _recipe(plan)

    trail = Trail(
        run, f"{plan.name}_lookup", [tables.DICTIONARY.name], (plan.outline, plan.id, _recipe(plan))
    )
    can_follow = trail.can_follow and not from_scratch
    if plan.is_surveyed:
        survey = anomalies.survey(plan, has_counts=trail.is_kept)
    else:
        survey = anomalies.lone_identifiers(plan, trail.news() if can_follow else None)
    writes: list[Write] = []
    totals, work = dict(record.get("figures", {})), dict.fromkeys(safeguards.WORK, 0)
    if survey.outliers.row_count or totals.get("outliers") != 0 or not warehouse.has(f"{plan.name}_outliers"):
        writes.append(Change(f"{plan.name}_outliers", warehouse.select_all(survey.outliers), EVERY_ROW))
    if grouping := regroup(plan, survey, from_scratch):
        has_log = warehouse.has(f"{plan.name}_changes") and warehouse.row_count(f"{plan.name}_changes")
        changes = (
            plan.scratch("groups/changes", grouping=grouping, has_log=has_log) if plan.is_committed else None
        )
        totals = safeguards.inspect(plan, grouping, changes)
        work = {name: totals.pop(name) for name in work}
        writes += _group_writes(plan, grouping) + _log_writes(plan, grouping, changes)
    writes += _conflict_writes(plan, grouping, survey.stand_ins)
    totals["outliers"] = survey.outliers.row_count or 0

    record = {
        "commit": record.get("commit", 0) + 1,
        "recipe": _recipe(plan),
        "hashed_name": plan.hashed_name,
        "key_types": plan.merged,
        "is_canonical": not plan.is_persistent,
        "has_stand_ins": plan.has_stand_ins,
        "figures": totals,
        "identifiers_by_key": survey.identifiers_by_key or dict.fromkeys(plan.merged, totals["identifiers"]),
    }
    log = trail.logged(_moved(plan, trail, survey, grouping) if trail.is_kept and not from_scratch else None)
    state = {f"id:{plan.name}": record} | ({} if run.config.id_salt else {"salt": salt(run)})
    return Batch([*log.writes, *writes, *_views(plan)], {**state, **log.state}, totals | work)


def _moved(plan: Plan, trail: Trail, survey: anomalies.Survey, grouping: Grouping | None) -> str | None:
    compared = [(survey.outliers, ["int_id", "loses"], "outliers")]
    if survey.stand_ins:
        compared.append((survey.stand_ins, ["int_id", "row_id", "person_name", "stand_in"], "stand_ins"))
    if not all(
        plan.run.warehouse.has(f"{plan.name}_{part}") for part in ("lookup", *(c[2] for c in compared))
    ):
        return None
    differing = [trail.differences(new, columns, old=plan.table(part)) for new, columns, part in compared]
    return plan.sql("touched/moved", grouping=grouping, differing=differing, stand_ins=survey.stand_ins)


def _group_writes(plan: Plan, grouping: Grouping) -> list[Write]:
    warehouse, name, touched = plan.run.warehouse, plan.name, grouping.touched
    stale_members = warehouse.matching("int_id", touched) if touched else EVERY_ROW
    stale_edges = is_regrouped_edge(plan, touched) if touched else EVERY_ROW
    members = plan.sql("commit/members", grouping=grouping)
    writes: list[Write] = [Change(f"{name}_members", members, stale_members)]
    if grouping.edges.row_count or not touched or warehouse.row_count(f"{name}_graph"):
        writes.append(Change(f"{name}_graph", warehouse.select_all(grouping.edges), stale_edges))
    if plan.is_persistent:
        moved = grouping.resting_places
        stale = warehouse.matching("canonical_id", moved) if moved and moved.row_count else None
        anchors = plan.sql("commit/anchors", grouping=grouping, commit=plan.record.get("commit", 0) + 1)
        writes.append(Change(f"{name}_anchors", anchors, stale))
    if plan.run.config.keep_debug_tables:
        kept = {"edges": grouping.edges, "nodes": grouping.labelled, "groups": grouping.groups}
        writes += [
            Replace(f"{name}_debug_{part}", warehouse.select_all(table)) for part, table in kept.items()
        ]
    return writes


def _conflict_writes(plan: Plan, grouping: Grouping | None, stand_ins: Table | None) -> list[Write]:
    """Every contested group is regrouped in each run, so these tables are written whole."""
    warehouse, name, stored = plan.run.warehouse, f"{plan.name}_conflicts", f"{plan.name}_stand_ins"
    writes: list[Write] = []
    if grouping and grouping.contests:
        writes.append(Change(name, plan.sql("commit/conflicts", grouping=grouping), EVERY_ROW))
    elif not warehouse.has(name) or warehouse.row_count(name):
        writes.append(Change(name, warehouse.values(CONFLICT_COLUMNS, []), EVERY_ROW))
    if stand_ins and stand_ins.row_count:
        writes.append(Change(name, plan.sql("commit/name_conflicts", stand_ins=stand_ins)))
    is_emptied = warehouse.has(stored) and warehouse.row_count(stored)
    if is_emptied or (stand_ins and (stand_ins.row_count or not warehouse.has(stored))):
        writes.append(Change(stored, warehouse.select_all(stand_ins) if stand_ins else None, EVERY_ROW))
    return writes


def _log_writes(plan: Plan, grouping: Grouping, changes: Table | None) -> list[Write]:
    warehouse, name, now = plan.run.warehouse, f"{plan.name}_changes", plan.run.started_at
    # The last row, with no updates, is the convergence.
    rounds = [(plan.name, number, updates, now) for number, updates in enumerate([*grouping.updates, 0], 1)]
    writes: list[Write] = []
    if grouping.updates or not grouping.touched:
        writes.append(Change(tables.ITERATIONS.name, warehouse.values(ROUND_COLUMNS, rounds)))
    if changes and changes.row_count:
        writes.append(Change(name, plan.sql("commit/changes", changes=changes, now=now)))
    elif not warehouse.has(name):
        writes.append(Change(name, warehouse.values(CHANGE_COLUMNS, [])))
    return writes


def _views(plan: Plan) -> list[View]:
    values = plan.run.warehouse.values
    keys = [(number, name) for name, number in plan.merged.items()]
    sources = [(number, name) for name, number in plan.all_tables.items()]
    return [
        View(f"{plan.name}_lookup", plan.sql("commit/lookup")),
        View(f"{plan.name}_redirects", plan.sql("commit/redirects")),
        View(f"{plan.name}_keys", values({"key_type": "INT64", "key_name": "STRING"}, keys)),
        View(f"{plan.name}_tables", values({"table_id": "INT64", "table_name": "STRING"}, sources)),
    ]
