"""Works out the groups that differ from the last commit, and their IDs."""

import secrets
from dataclasses import dataclass

from idgraph_assets.identity.anomalies import Survey
from idgraph_assets.identity.components import components
from idgraph_assets.identity.contested import Contest, settle
from idgraph_assets.identity.plan import Plan
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import Table


@dataclass(frozen=True)
class Grouping:
    touched: Table | None
    """The identifiers whose rows are written again, and whether each `is_regrouped`; None for all."""
    edges: Table
    labelled: Table
    """The regrouped identifiers that get an ID, each with its group."""
    groups: Table
    resting_places: Table | None
    """The anchors of the persistent IDs that leave their anchor, or go back to it."""
    contests: list[Contest]
    updates: list[int]
    """How many nodes moved in each round of the components."""


def regroup(plan: Plan, survey: Survey, from_scratch: bool) -> Grouping | None:
    """None if the groups are those of the last commit."""
    warehouse = plan.run.warehouse
    edges = warehouse.no_rows({"int_1": "INT64", "int_2": "INT64"})
    if plan.has_pairs or plan.inherits:
        edges = plan.scratch("groups/edges", survey=survey)
    nodes = f"({plan.sql('groups/nodes', nodes=survey.nodes, outliers=survey.outliers, edges=edges)})"
    touched = None
    if not from_scratch:
        touched = plan.scratch(
            "groups/touched", nodes=nodes, edges=edges, among=survey.among, has_anchors=plan.has_anchors
        )
        if not touched.row_count:
            return None
        nodes = f"({plan.sql('groups/regrouped_nodes', touched=touched)})"
        if edges.row_count:
            edges = warehouse.scratch(warehouse.select_all(edges, is_regrouped_edge(plan, touched)))

    found = components(warehouse, edges)
    labelled = warehouse.scratch(found.labelled(warehouse, nodes))
    warehouse.drop_scratch(survey.nodes, *found.rounds)
    contests = []
    for key in plan.id.do_not_merge_key:
        if contest := settle(plan, key, labelled, survey):
            labelled = plan.scratch("contested/relabelled", labelled=labelled, contest=contest)
            contests.append(contest)

    resting = None
    if plan.has_anchors and plan.is_committed:
        resting = plan.scratch("groups/resting_places", labelled=labelled, touched=touched)
    groups = plan.scratch(
        "groups/named",
        labelled=labelled,
        touched=touched,
        has_anchors=plan.has_anchors,
        resting_places=resting,
        salt=salt(plan.run),
        hashed_name=plan.hashed_name,
        last_commit=plan.record.get("commit", 0),
        is_earliest_leader=plan.is_persistent and not plan.record.get("is_canonical"),
    )
    return Grouping(touched, edges, labelled, groups, resting, contests, found.updates)


def is_regrouped_edge(plan: Plan, touched: Table) -> str:
    return str(plan.run.warehouse.macros("identity/macros").is_regrouped("int_1", touched))


def salt(run: Run) -> str:
    """The config's, else the warehouse's own, which the first commit stores."""
    return run.config.id_salt or run.warehouse.state.get("salt") or run.once("salt", secrets.token_hex)
