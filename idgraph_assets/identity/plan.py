"""An ID of the config in the terms that its SQL needs: numbers, roles and tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from idgraph_assets import ga4
from idgraph_assets.config import Config, Id
from idgraph_assets.identity.evidence.readings import keys_by_source
from idgraph_assets.identity.numbering import OVERRIDES, SIMILAR_NAMES, mask, numbering
from idgraph_assets.identity.tables import DICTIONARY, EVIDENCE, REFUSALS, RULES
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import Table


@dataclass(frozen=True)
class Plan:
    run: Run
    id: Id
    merged: dict[str, int]
    """Key names and their numbers, the most trusted first. Likewise `attached` and `linked`."""
    attached: dict[str, int]
    linked: dict[str, int]
    tables: dict[str, int]
    """The sources whose rows are evidence."""
    inherits: list[Plan]
    attaches: list[Plan]
    scope: Table | None = None
    """If only some rows of the evidence are wanted: their `row_id`s."""

    @property
    def name(self) -> str:
        return self.id.name

    @property
    def keys(self) -> dict[str, int]:
        return self.merged | self.attached | self.linked

    @property
    def contacts(self) -> dict[str, int]:
        """The merged keys that say how to reach someone."""
        return {key: number for key, number in self.merged.items() if self.run.config.key(key).is_contact}

    @property
    def made(self) -> dict[str, int]:
        return {key: number for key, number in self.merged.items() if self.run.config.key(key).parts}

    @property
    def accounts(self) -> dict[str, int]:
        """The other merged keys, but for devices."""
        others = {*self.contacts, *self.run.config.device_keys}
        return {key: number for key, number in self.merged.items() if key not in others}

    @property
    def named(self) -> dict[str, int]:
        """The keys whose values are judged by the names in their rows."""
        config = self.run.config
        parts = {part for key in self.merged for part in config.key(key).parts}
        linked = {key: n for key, n in self.linked.items() if key in parts or config.key(key).is_contact}
        return self.accounts | self.contacts | linked

    @property
    def judged(self) -> dict[str, int]:
        """The keys that can have outliers."""
        return {key: n for key, n in self.keys.items() if self.run.config.anomalies_of(key).enabled}

    @property
    def sees_names(self) -> bool:
        return any(table.has_names and table.name in self.tables for table in self.run.config.tables)

    @property
    def has_names(self) -> bool:
        return self.id.names_must_agree and self.sees_names and bool(self.named)

    @property
    def has_stand_ins(self) -> bool:
        return self.has_names and bool(self.accounts and self.contacts)

    @property
    def stand_ins(self) -> Table | None:
        """Those of the last commit."""
        return self.table("stand_ins") if self.record.get("has_stand_ins") else None

    @property
    def speakers(self) -> dict[str, int]:
        """The merged keys in the order in which they speak for a row. No name parts an account."""
        firm = [*self.id.do_not_merge_key, *self.accounts] if self.has_stand_ins else []
        return {key: self.merged[key] for key in firm} | self.merged

    @property
    def links(self) -> Table | None:
        return self.table("links") if has_links(self.run.config, self.id) else None

    @property
    def is_persistent(self) -> bool:
        return self.run.config.is_persistent(self.id)

    @property
    def lineage(self) -> list[Plan]:
        """This ID and all that it inherits, at any depth."""
        return [self, *(plan for parent in self.inherits for plan in parent.lineage)]

    @property
    def all_tables(self) -> dict[str, int]:
        return {name: number for plan in self.lineage for name, number in plan.tables.items()}

    @property
    def customer_tables(self) -> dict[str, int]:
        """Those whose rows are kept up to date, as `keep_history` implies."""
        kept = {table.name for table in self.run.config.tables if table.keep_history}
        return {name: number for name, number in self.tables.items() if name in kept}

    @property
    def repeating_tables(self) -> list[int]:
        """The tables in which one row can hold several values of one of the keys."""
        config = self.run.config
        edge_lists = {OVERRIDES, *(table.name for table in config.tables if table.edge_columns)}
        keys = keys_by_source(config)
        return [
            number
            for table, number in self.tables.items()
            if table in edge_lists or any(keys[table].count(key) > 1 for key in self.keys)
        ]

    @property
    def has_pairs(self) -> bool:
        """False for an ID such as a cookie's, whose identifiers never share a row."""
        return len(self.keys) > 1 or bool(self.repeating_tables)

    @property
    def is_surveyed(self) -> bool:
        """Whether anything can make one of its identifiers an outlier, or join it to another."""
        return bool(self.has_pairs or self.inherits or self.has_names)

    @property
    def rules(self) -> Table | None:
        return self.run.warehouse.table(RULES.name) if self.run.config.overrides else None

    @property
    def refusals(self) -> Table | None:
        return self.run.warehouse.table(REFUSALS.name) if self.run.config.consent else None

    @property
    def evidence(self) -> str:
        """A relation of the rows that can link anything."""
        return f"({self.sql('evidence/linking_rows')})"

    @property
    def has_cookies(self) -> bool:
        """Whether a cookie counts even where it is alone in its row."""
        keys = {key for plan in self.lineage for key in plan.merged} | self.named.keys()
        return not keys.isdisjoint(ga4.device_keys(self.run.config))

    @property
    def has_anchors(self) -> bool:
        return self.is_persistent and self.run.warehouse.has(f"{self.name}_anchors")

    @property
    def hashed_name(self) -> str:
        """The name that goes into its values: the one that it was first published under."""
        return str(
            self.record.get("hashed_name", self.name) if self.record else self.id.renamed_from or self.name
        )

    @property
    def outline(self) -> Any:
        """All that a query about the ID is written from, for the inputs of a view."""
        roles = [list(role.items()) for role in (self.merged, self.attached, self.linked, self.tables)]
        lower = [[plan.outline for plan in plans] for plans in (self.inherits, self.attaches)]
        return (
            self.name,
            roles,
            lower,
            [*map(bool, (self.rules, self.refusals, self.stand_ins, self.links))],
            [*self.speakers],
        )

    @property
    def record(self) -> dict[str, Any]:
        """What the last commit recorded; empty before the first."""
        return self.run.warehouse.state.get(f"id:{self.name}", {})

    @property
    def is_committed(self) -> bool:
        return self.run.warehouse.has(f"{self.name}_members")

    def table(self, suffix: str) -> Table:
        return self.run.warehouse.table(f"{self.name}_{suffix}")

    def sql(self, template: str, **values: Any) -> str:
        """Render sql/identity/<template>.sql, which sees this as `plan`."""
        return self.run.warehouse.sql(f"identity/{template}", plan=self, **values)

    def scratch(self, template: str, **values: Any) -> Table:
        return self.run.warehouse.scratch(self.sql(template, **values))

    @staticmethod
    def mask(*roles: dict[str, int]) -> int:
        return mask(number for role in roles for number in role.values())


def plan_of(run: Run, name: str) -> Plan:
    config, numbers, id = run.config, numbering(run), run.config.id(name)
    roles = config.merged_keys(id), config.attached_keys(id), config.linked_keys(id)
    merged, attached, linked = ({key: numbers.keys[key] for key in role} for role in roles)
    allowed = [*(config.table_names if id.source_tables is None else id.source_tables), OVERRIDES]
    sources = keys_by_source(config)
    # It does not say which tables its values came from.
    if all(
        table in allowed
        for table in config.table_names
        if {*sources[table]} & {*sources.get(SIMILAR_NAMES, ())}
    ):
        allowed.append(SIMILAR_NAMES)
    tables = {
        table: numbers.tables[table]
        for table, keys in sources.items()
        if table in allowed and set(keys) & (merged | attached | linked).keys()
    }
    inherits, attaches = ([plan_of(run, lower) for lower in names] for names in (id.inherited, id.attach))
    return Plan(run, id, merged, attached, linked, tables, inherits, attaches)


def has_links(config: Config, id: Id) -> bool:
    return bool(config.linked_keys(id))


def ids_in_order(config: Config) -> list[Id]:
    """Each ID after those that it inherits or attaches."""
    order = TopologicalSorter({id.name: id.inherited + id.attach for id in config.ids}).static_order()
    return [config.id(name) for name in order]


def evidence_deps(config: Config) -> tuple[str, ...]:
    """The assets that every query on an ID's usable rows reads."""
    tables = [DICTIONARY, EVIDENCE, config.overrides and RULES, config.consent and REFUSALS]
    return tuple(table.name for table in tables if table)


def built_deps(config: Config, names: Iterable[str], *parts: str) -> tuple[str, ...]:
    """These tables of those IDs that the config builds."""
    return tuple(
        f"{name}_{part}" for name in names if is_switched_on(config, config.id(name)) for part in parts
    )


def is_switched_on(config: Config, id: Id) -> bool:
    return config.run_persistent_ids if config.is_persistent(id) else config.run_canonical_ids
