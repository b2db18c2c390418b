"""What gives an ID to rows that name nobody: the person of a link value, a device or a GA4 session."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from idgraph_assets import ga4
from idgraph_assets.config import GA4_TABLE, Config, Id
from idgraph_assets.identity.names import FEW
from idgraph_assets.identity.numbering import numbering
from idgraph_assets.identity.plan import Plan, built_deps, evidence_deps, has_links, plan_of
from idgraph_assets.identity.tables import DICTIONARY, TOUCHED, of_id
from idgraph_assets.identity.touched import Trail
from idgraph_assets.steps import Batch, Run, Step, WholeStep, daily
from idgraph_assets.warehouse import Change

REVISION = 3


def steps(config: Config, id: Id) -> list[Step]:
    found: list[Step] = []
    links = [f"{id.name}_links"] if has_links(config, id) else []
    graph = (*evidence_deps(config), f"{id.name}_outliers", f"{id.name}_lookup")
    if links:
        found.append(
            WholeStep(
                tables=[*of_id(config, id, "links"), TOUCHED],
                revision=REVISION,
                stage="identity",
                build=lambda run: _links(plan_of(run, id.name)),
                inputs=lambda run: (commits(run, id.name), sorted(config.device_keys)),
                deps=graph,
            )
        )
    if id.attach:
        connections = WholeStep(
            tables=[*of_id(config, id, "connections"), TOUCHED],
            revision=REVISION,
            stage="identity",
            build=lambda run: _connections(plan_of(run, id.name)),
            inputs=lambda run: (
                id.attach_share,
                commits(run, id.name, *id.attach),
                [*map(run.version, links)],
            ),
            deps=(*graph, *links, *built_deps(config, id.attach, "lookup")),
        )
        found.append(connections)
    if session_slots(config, id):
        sessions = WholeStep(
            tables=[*of_id(config, id, "sessions"), TOUCHED],
            revision=REVISION,
            stage="identity",
            build=lambda run: _sessions(plan_of(run, id.name)),
            inputs=lambda run: (
                commits(run, id.name),
                [*map(run.version, (*links, *_kiosk_deps(config, id)))],
                run.version(ga4.IDENTIFIERS),
                session_slots(config, id),
                id.kiosk_sessions,
            ),
            deps=(
                f"{id.name}_lookup",
                f"{id.name}_outliers",
                *links,
                *_kiosk_deps(config, id),
                ga4.IDENTIFIERS,
                *evidence_deps(config),
            ),
        )
        found.append(sessions)
    return found


def commits(run: Run, *ids: str) -> dict[str, Any]:
    return {name: run.warehouse.state.get(f"id:{name}", {}).get("commit") for name in ids}


def session_slots(config: Config, id: Id) -> list[tuple[int, str]]:
    """The GA4 slots, and their keys, that can name a person within a session: the most trusted first."""
    if not config.ga4 or (id.source_tables is not None and GA4_TABLE not in id.source_tables):
        return []
    keys = [
        key for key in config.merged_keys(id) + config.linked_keys(id) if key not in ga4.device_keys(config)
    ]
    slots = list(enumerate(ga4.slot_keys(config), 1))
    return [(number, key) for key in keys for number, slot_key in slots if slot_key == key]


def _trail(plan: Plan, part: str, earlier: Iterable[str], *recipe: Any) -> Trail:
    config = plan.run.config
    rules = [table.name for table in (plan.rules, plan.refusals) if table]
    writers = [
        *rules,
        f"{plan.name}_lookup",
        *earlier,
        *[f"{plan.name}_links"] * (part != "links" and bool(plan.links)),
    ]
    settings = REVISION, plan.outline, plan.id, sorted(config.device_keys), numbering(plan.run), recipe
    return Trail(plan.run, f"{plan.name}_{part}", writers, settings)


def _links(plan: Plan) -> Batch:
    if not plan.is_committed:
        return Batch()
    warehouse, config, numbers = plan.run.warehouse, plan.run.config, numbering(plan.run).keys
    devices = {key: n for key, n in numbers.items() if key in config.device_keys - {*plan.linked}}
    trail = _trail(plan, "links", [DICTIONARY.name])
    if not trail.can_follow:
        return trail.anew(plan.sql("links", devices=devices))
    scope = plan.scratch("touched/scope", news=trail.news(), keys=plan.linked, lowers=[])
    is_redone = warehouse.matching("int_id", scope)
    query = replace(plan, scope=scope).sql("links", devices=devices)
    rows = warehouse.scratch(warehouse.select_all(f"({query})", is_redone))
    old = f"({warehouse.select_all(plan.table('links'), is_redone)})"
    compared = ["int_id", "canonical_id", "is_on_one_device", "is_refused"]
    log = trail.logged(trail.differences(rows, compared, old=old))
    return Batch([*log.writes, Change(trail.name, warehouse.select_all(rows), is_redone)], log.state)


def _connections(plan: Plan) -> Batch:
    if not all(each.is_committed for each in (plan, *plan.attaches)):
        return Batch()
    trail = _trail(plan, "connections", [DICTIONARY.name, *(f"{name}_lookup" for name in plan.id.attach)])
    if not trail.can_follow:
        return trail.anew(plan.sql("connections"))
    warehouse = plan.run.warehouse
    scope = plan.scratch("touched/scope", news=trail.news(), keys=plan.attached, lowers=plan.attaches)
    is_redone = warehouse.matching("attached_id", scope)
    rows = warehouse.scratch(
        warehouse.select_all(f"({replace(plan, scope=scope).sql('connections')})", is_redone)
    )
    log = trail.logged(plan.sql("touched/devices", rows=rows, scope=scope, is_redone=is_redone, few=FEW))
    return Batch([*log.writes, Change(trail.name, warehouse.select_all(rows), is_redone)], log.state)


def _sessions(plan: Plan) -> Batch:
    if not all(each.is_committed for each in (plan, *plan.attaches)):
        return Batch()
    run, config, warehouse = plan.run, plan.run.config, plan.run.warehouse
    values = {
        "slots": session_slots(config, plan.id),
        "slot_keys": ga4.slot_keys(config),
        "device_slots": ga4.device_slots(config),
        "few": FEW,
    }
    trail = _trail(plan, "sessions", _kiosk_deps(config, plan.id), values)
    _, entries = daily.follow(run, trail.name, ga4.IDENTIFIERS)
    if not trail.can_follow:
        batch = trail.anew(plan.sql("sessions", among=None, **values))
    else:
        dates = [day.date for day in entries]
        is_changed = warehouse.matching("event_date", dates)
        among = plan.scratch(
            "touched/sessions", news=trail.news(), days=dates, is_changed=is_changed, **values
        )
        rows = plan.scratch("sessions", among=among, **values)
        is_redone = warehouse.matching("session_id", among)
        old = f"({warehouse.select_all(plan.table('sessions'), is_redone)})"
        key = warehouse.macros("macros/lookups").session_key("session_id")
        log = trail.logged(trail.differences(rows, ["session_id", "canonical_id"], [key], old))
        batch = Batch([*log.writes, Change(trail.name, warehouse.select_all(rows), is_redone)], log.state)
    return (
        replace(batch, state={**batch.state, **daily.record(run, trail.name, entries)})
        if trail.is_kept
        else batch
    )


def _kiosk_deps(config: Config, id: Id) -> tuple[str, ...]:
    return () if id.kiosk_sessions else (f"{id.name}_connections", *built_deps(config, id.attach, "lookup"))
