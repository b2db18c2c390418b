"""Gives the rows of any source their IDs. Enriched tables and master tables both read rows this way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from idgraph_assets import ga4, sources
from idgraph_assets.config import GA4_TABLE, TRANSACTIONS_TABLE, Config, Id
from idgraph_assets.errors import InputError
from idgraph_assets.identifiers import WORKING_COLUMN, Slot, scalar_column
from idgraph_assets.identity.connections import session_slots
from idgraph_assets.identity.plan import Plan, has_links, ids_in_order, is_switched_on, plan_of
from idgraph_assets.identity.roles import roles_of
from idgraph_assets.sources.names import stored_name
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import Column, Table

CONVERSIONS = "ga4_conversions"


@dataclass(frozen=True)
class Rows:
    """A source as enrichment sees it."""

    name: str
    relation: str
    columns: list[Column]
    slots: list[Slot]
    time: tuple[str, str] | None
    session: str | None = None
    key_slots: dict[str, int] = field(default_factory=dict)
    """The number of the slot that reads a column, by that column's SQL."""
    where: str | None = None
    """The condition for the rows that give attributes."""
    cookie: str | None = None
    """GA4's user_pseudo_id, where consent allows it."""
    is_identified: bool = False
    """Whether the relation has `_id_n` and `_session` already."""
    with_traits: Callable[[str], Table | str] = str
    """Adds the traits that the slots read to the relation, or to some of its rows."""

    def column(self, name: str) -> tuple[str, str]:
        """The SQL and the type of a column that the user named."""
        return scalar_column(self.columns, stored_name(self.columns, name), self.name)

    def identified(self, run: Run) -> str:
        """A relation of the rows with `_key_n` and `_id_n` for each slot, and `_session`."""
        if self.is_identified:
            return self.relation
        source = self.with_traits(self.relation)
        return f"({run.warehouse.sql('outputs/identified', rows=self, source=source)})"


@dataclass(frozen=True)
class Level:
    """The joins that give rows one ID. Slots are counted from 1."""

    name: str
    members: Table
    key_types: dict[str, int]
    slots: dict[int, int | None]
    """The slots to look up, each with its key's number; None where the row names its key."""
    by_trust: list[tuple[int, int]]
    """Each of those slots and merged key that it may hold, the most trusted key first."""
    stand_ins: Table | None
    named_slots: list[tuple[int, int]]
    """Those of `by_trust` whose value the row's name may take from its owner."""
    links: Table | None
    link_slots: list[tuple[int, int]]
    heeds_refusals: bool
    """Whether the rows are a device's, which a link must not tie to a person against its consent."""
    outliers: Table
    judged_slots: dict[int, str]
    """Those that get a column _is_outlier_n, with their keys."""
    sessions: Table | None
    connections: Table
    devices: list[str]
    """The IDs that it attaches. Their levels come before it."""


def rows_of(run: Run, name: str) -> Rows:
    if name == GA4_TABLE:
        columns = run.warehouse.columns(run.warehouse.table(GA4_TABLE)) or []
        time = ("event_timestamp", "TIMESTAMP")
        slots, session = ga4.slots(run), ga4.consented(run, "session_id")
        return Rows(
            name,
            ga4.unhidden_events(run),
            columns,
            slots,
            time,
            session,
            ga4.slot_numbers(run),
            cookie=ga4.consented(run, "user_pseudo_id"),
        )
    if name in run.config.journey_tables:
        return _journey_rows(run, name)
    located = sources.locate(run, run.config.table(name))
    for column in located.columns:
        if WORKING_COLUMN.match(column.name):
            raise InputError(
                f"Table {name} has a column '{column.name}', a name that idgraph uses. Rename the column."
            )
    slots = located.slots
    numbers = {slot.column: n for n, slot in enumerate(slots, 1) if not (slot.separator or slot.type_column)}
    return Rows(
        name,
        str(located.table),
        located.columns,
        slots,
        located.time,
        None,
        numbers,
        located.source.where,
        with_traits=located.described,
    )


def _journey_rows(run: Run, name: str) -> Rows:
    """A purchase has the identifiers of its event. A session has its device's, and any login in it."""
    warehouse = run.warehouse
    columns, sql = warehouse.columns(warehouse.table(name)) or [], warehouse.macros("journeys/macros")
    if name == TRANSACTIONS_TABLE:
        purchases = f"({sql.purchases(warehouse.table(CONVERSIONS))})"
        return Rows(
            name,
            purchases,
            columns,
            ga4.slots(run),
            ("purchased_at", "TIMESTAMP"),
            "_session",
            cookie="_cookie",
            is_identified=True,
        )
    slots = [
        Slot(sql.if_consented("user_pseudo_id", properties), "STRING", (run.config.key(key),))
        for (path, key), properties in ga4.key_columns(run.config).items()
        if path == "user_pseudo_id"
    ]
    time = ("started_at", "TIMESTAMP")
    return Rows(
        name,
        str(warehouse.table(name)),
        columns,
        slots,
        time,
        sql.if_consented("session_id"),
        cookie=sql.if_consented("user_pseudo_id"),
    )


def source_deps(config: Config, name: str) -> tuple[str, ...]:
    if name == GA4_TABLE or name in config.journey_tables:
        return (name,)
    return sources.deps(config, config.table(name))


def source_version(run: Run, name: str) -> str | None:
    if name == GA4_TABLE or name in run.config.journey_tables:
        return run.version(name)
    return sources.version(run, run.config.table(name))


def source_shape(run: Run, name: str) -> Any:
    """All that a query on a source's identifiers is written from."""
    if name == GA4_TABLE or name in run.config.journey_tables:
        return ga4.shape(run), ga4.identifier_settings(run.config)
    table = run.config.table(name)
    settings = table.model_dump(
        exclude={"enrich", "may_shrink", "keep_history", "incremental_columns", "path"}, exclude_defaults=True
    )
    return settings, run.warehouse.columns(sources.stored_table(run, table))


def visitor_ids(config: Config) -> list[Id]:
    """The ID of a person, if there is one, and then those of devices."""
    person, devices = roles_of(config).person_id, ga4.device_keys(config)
    people = [config.id(person)] if person else []
    attached = [config.id(name) for id in people for name in id.attach]
    others = [id for id in config.ids if devices & {*config.merged_keys(id)} and id not in people + attached]
    return people + (attached or [id for id in others if {*config.merged_keys(id)} <= config.device_keys][:1])


def goes_by_cookie(config: Config, ids: list[Id]) -> bool:
    """Whether none of these IDs of a visitor knows devices, so that the cookie stands in."""
    found = [id for id in visitor_ids(config) if id in ids]
    return not any(ga4.device_keys(config) & {*config.merged_keys(id)} for id in found)


def visitor(run: Run, rows: Rows, ids: list[Id]) -> str:
    """The SQL for visitor_id, over the rows `with_ids`."""
    names = [id.name for id in visitor_ids(run.config) if id in ids]
    cookie = rows.cookie if goes_by_cookie(run.config, ids) else None
    return str(run.warehouse.macros("journeys/macros").visitor(names, cookie))


def id_tables(config: Config, id: Id) -> list[str]:
    """The assets that giving a row this ID reads."""
    return [table for each in _with_attached(config, [id]) for table in _own_tables(config, each)]


def id_deps(config: Config, ids: Iterable[Id]) -> tuple[str, ...]:
    """Those of the IDs' assets that this config builds."""
    built = [id for id in _with_attached(config, ids) if is_switched_on(config, id)]
    return tuple(table for id in built for table in _own_tables(config, id))


def _own_tables(config: Config, id: Id) -> list[str]:
    parts = {
        "lookup": True,
        "links": has_links(config, id),
        "connections": id.attach,
        "sessions": session_slots(config, id),
    }
    return [f"{id.name}_{part}" for part, is_there in parts.items() if is_there]


def _with_attached(config: Config, ids: Iterable[Id]) -> list[Id]:
    """Each after those that it attaches."""
    wanted, ordered = {id.name for id in ids}, ids_in_order(config)
    for id in reversed(ordered):
        if id.name in wanted:
            wanted.update(id.attach)
    return [id for id in ordered if id.name in wanted]


def is_built(run: Run, id: Id) -> bool:
    """Not so for an ID that is switched off, once a new key has taken the number of one that it stored."""
    plan = plan_of(run, id.name)
    stored = {number: key for key, number in plan.record.get("key_types", {}).items()}
    is_readable = all(stored.get(number, key) == key for key, number in plan.merged.items())
    return is_readable and all(map(run.warehouse.has, id_tables(run.config, id)))


def with_ids(
    run: Run, rows: Rows, ids: list[Id], identified: str | None = None, judged_slots: Iterable[int] = ()
) -> str:
    """A query that adds `_id_of_<id>` and `_basis_of_<id>` to the rows, or to a summary of them.

    It also adds `_is_outlier_<n>` for `judged_slots`, by the last ID.
    """
    levels = [_level(plan_of(run, id.name), rows) for id in _with_attached(run.config, ids)]
    if not levels:
        return run.warehouse.select_all(identified or rows.identified(run))
    levels[-1] = replace(
        levels[-1], judged_slots={n: rows.slots[n - 1].keys[0].name for n in sorted(judged_slots)}
    )
    return run.warehouse.sql("outputs/with_ids", identified=identified or rows.identified(run), levels=levels)


def _level(plan: Plan, rows: Rows) -> Level:
    config, slots = plan.run.config, dict(enumerate(rows.slots, 1))

    def holding(keys: dict[str, int]) -> list[tuple[int, int]]:
        return [
            (number, key_type)
            for name, key_type in keys.items()
            for number, slot in slots.items()
            if name in (key.name for key in slot.keys)
        ]

    by_trust = holding(plan.speakers)
    return Level(
        name=plan.name,
        members=plan.table("members"),
        key_types=plan.merged,
        slots={number: None if slots[number].type_column else key_type for number, key_type in by_trust},
        by_trust=by_trust,
        stand_ins=plan.stand_ins,
        named_slots=[pair for pair in holding(plan.contacts) if plan.stand_ins and slots[pair[0]].is_named],
        links=plan.links,
        link_slots=[pair for pair in holding(plan.linked) if not slots[pair[0]].type_column],
        heeds_refusals=any(key.name in config.device_keys for slot in rows.slots for key in slot.keys),
        outliers=plan.table("outliers"),
        judged_slots={},
        sessions=plan.table("sessions") if rows.session and session_slots(config, plan.id) else None,
        connections=plan.table("connections"),
        devices=plan.id.attach,
    )
