"""<master>: one row per ID."""

import re
from dataclasses import replace
from typing import Any

from idgraph_assets.config import GA4_TABLE, SESSIONS_TABLE, Config, Id, MasterTable
from idgraph_assets.identity.connections import commits
from idgraph_assets.identity.plan import plan_of
from idgraph_assets.identity.tables import TOUCHED
from idgraph_assets.outputs import enrichment, owners
from idgraph_assets.outputs.enrichment import Rows
from idgraph_assets.outputs.master import event_days
from idgraph_assets.outputs.master.fields import (
    OTHER_ID,
    Branch,
    Layout,
    attributes_of,
    layout_of,
    source_names,
)
from idgraph_assets.outputs.owners import ALL_DAYS, Source
from idgraph_assets.steps import Batch, Declaration, OnForget, Run, Step, WholeStep
from idgraph_assets.warehouse.templates import quote

REVISION = 2
_FROM_OTHER_DAYS = re.compile("conversions|is_engaged", re.I)
"""These columns of a session change when its purchase proves to repeat that of another day."""


def step(config: Config, master: MasterTable) -> Step:
    ids, tables = _ids(config, master), [name for name in source_names(master) if name != GA4_TABLE]
    days = [event_days.name(master)] if GA4_TABLE in source_names(master) else []

    def inputs(run: Run) -> Any:
        return (
            master.model_dump(exclude={"history_columns", "renamed_from"}),
            config.keys,
            [
                (enrichment.source_shape(run, table), enrichment.source_version(run, table))
                for table in tables
            ],
            [run.version(table) for id in ids for table in (*enrichment.id_tables(config, id), *days)],
            commits(run, *(id.name for id in ids)),
        )

    declared = Declaration(
        master.name,
        f"One row per {master.id}, with its attributes.",
        OnForget.REBUILD,
        column_descriptions(master),
        cluster_by=(master.id,),
    )
    copies = [dep for table in tables for dep in enrichment.source_deps(config, table)]
    return WholeStep(
        tables=[declared, owners.declared(master.name), TOUCHED],
        stage="outputs",
        revision=REVISION,
        build=lambda run: _build(run, master),
        inputs=inputs,
        deps=(*enrichment.id_deps(config, ids), *copies, *days),
    )


def column_descriptions(master: MasterTable) -> dict[str, str]:
    columns = {master.id: "The ID."}
    for each in attributes_of(master):
        origins = [f"{source.table}.{source.column or each.name}" for source in each.source_columns]
        what = (
            f"The {each.aggregate} of"
            if each.aggregate
            else "Values of"
            if each.array_elements
            else "A value of"
        )
        columns[each.name] = f"{what} {', '.join(origins) or each.source_id}."
    return columns


def _ids(config: Config, master: MasterTable) -> list[Id]:
    names = [master.id, *(attribute.source_id for attribute in master.attributes if attribute.source_id)]
    return [config.id(name) for name in dict.fromkeys(names)]


def _build(run: Run, master: MasterTable) -> Batch:
    if missing := [id.name for id in _ids(run.config, master) if not enrichment.is_built(run, id)]:
        run.warnings.append(f"{master.name} is skipped, because {missing[0]} has not been built.")
        return Batch()
    warehouse, id, layout = run.warehouse, run.config.id(master.id), layout_of(run, master)
    groups = [[branch] for branch in layout.branches if branch[0] != GA4_TABLE]
    if of_events := [branch for branch in layout.branches if branch[0] == GA4_TABLE]:
        groups.append(of_events)
    sources = [_source(run, master, layout, branches) for branches in groups]
    # Tables change seldom, and are then read whole anyway.
    is_daily = any(name in (GA4_TABLE, *run.config.journey_tables) for name in source_names(master))
    owned = owners.owned(
        run, master.name, [id], sources, (REVISION, master), is_wanted=is_daily, is_logged=True
    )
    unless_outlier, given = warehouse.macros("outputs/master/values").unless_outlier, []
    for source, branches in zip(sources, groups, strict=True):
        judged = {cell: unless_outlier(cell, slots) for cell, slots in layout.key_slots(branches).items()}
        given.append({cell: cell for cell in source.cells} | judged)
    query = warehouse.sql(
        "outputs/master/current",
        id=id.name,
        members=plan_of(run, id.name).table("members"),
        fields=layout.fields,
        columns=layout.columns,
        sources=list(zip(owned.relations, given, strict=True)),
        is_touched=owned.is_touched(run, "members.canonical_id"),
    )
    return owned.written(master.name, query, owned.is_touched(run, quote(id.name)))


def _source(run: Run, master: MasterTable, layout: Layout, branches: list[Branch]) -> Source:
    """The branches of events share one, since their cells are stored together."""
    warehouse, (name, use) = run.warehouse, branches[0]
    typed, [given] = warehouse.macros("outputs/master/values").typed, layout.given(branches[:1])
    types = {cell: type for each in layout.fields for cell, type in each.cells.items()}
    cells = {cell: typed(given[cell], type) for cell, type in types.items() if cell in given}
    if use == OTHER_ID:
        plans = {"plan": plan_of(run, master.id), "other": plan_of(run, name)}
        related = f"({warehouse.sql('outputs/master/related_ids', **plans)})"
        rows = Rows(name, related, [], [], None, is_identified=True)
        return Source(rows, [], cells | {"own_id": "own_id"}, {"_owner": "own_id"}, {ALL_DAYS: run.id})
    rows = enrichment.rows_of(run, name)
    if name == GA4_TABLE:
        rows = replace(rows, relation=str(warehouse.table(event_days.name(master))), is_identified=True)
        cells = {cell: cell for each in layout.fed_by(GA4_TABLE).fields for cell in each.cells}
    source = Source(
        rows,
        [run.config.id(master.id)],
        cells,
        {"_owner": f"_id_of_{master.id}"},
        {ALL_DAYS: enrichment.source_version(run, name)},
        judged_slots=sorted({slot for slots in layout.key_slots(branches).values() for slot in slots}),
    )
    if name == GA4_TABLE:
        return owners.by_event_day(run, source, event_days.name(master))
    if name == SESSIONS_TABLE and not any(map(_FROM_OTHER_DAYS.search, cells.values())):
        return owners.by_session_day(run, source)
    return source
