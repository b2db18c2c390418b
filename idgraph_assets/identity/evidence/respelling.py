"""A key with a new name or normalizer gets new integers. Anchors and refusals must follow them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from idgraph_assets import suppression
from idgraph_assets.config import GA4_TABLE, Config, Spelling
from idgraph_assets.identity.numbering import committed_ids
from idgraph_assets.identity.tables import DICTIONARY, REFUSALS
from idgraph_assets.steps import Batch, Run
from idgraph_assets.warehouse import EVERY_ROW, Change, Table

STATE = "spellings"


def spellings(config: Config) -> dict[str, Any]:
    """The state entry: how each key is written, and the columns that it is read from."""
    columns = defaultdict(set)
    for each in config.ga4.all_key_columns if config.ga4 else []:
        columns[each.key].add(f"{GA4_TABLE}.{each.column.strip().lower()}")
    for table in config.tables:
        for column in table.key_columns:
            columns[column.key].add(f"{table.name}.{column.source.strip().lower()}")
    return {
        key.name: {"spelling": key.spelling._asdict(), "columns": sorted(columns[key.name])}
        for key in config.keys
    }


def referrers(run: Run) -> dict[str, list[str]]:
    """The lasting tables that name identifiers by their integers, and in which columns."""
    found = {f"{name}_anchors": ["int_id", "rests_on"] for name in committed_ids(run)} | {
        REFUSALS.name: ["int_id"]
    }
    return {name: columns for name, columns in found.items() if run.warehouse.has(name)}


@dataclass(frozen=True)
class Respelled:
    run: Run
    table: Table
    renamed: dict[str, str]

    @classmethod
    def of(cls, run: Run, values: Table) -> Respelled | None:
        """`values` has every value of the keys in question, since their sources are all read again."""
        warehouse, pairs = run.warehouse, _respellings(run)
        if not pairs:
            return None
        holders = [
            (warehouse.table(name), column) for name, columns in referrers(run).items() for column in columns
        ]
        hubs = warehouse.values({"int_id": "INT64"}, [(each,) for each in _hubs(run)])
        query = warehouse.sql(
            "identity/evidence/respelled", respellings=pairs, holders=holders, hubs=hubs, values=values
        )
        return cls(run, warehouse.scratch(query), {old.name: new.name for old, new in pairs})

    def repointed(self, new_entries: Table) -> Batch:
        run, warehouse = self.run, self.run.warehouse
        entries = warehouse.union([warehouse.table(DICTIONARY.name), new_entries])
        renumbered = warehouse.scratch(
            warehouse.sql("identity/evidence/renumbered", respelled=self.table, entries=entries)
        )
        changes = []
        for name, columns in referrers(run).items():
            query = warehouse.sql(
                "identity/evidence/repointed",
                holder=warehouse.table(name),
                columns=columns,
                renumbered=renumbered,
            )
            changes.append(Change(name, warehouse.select_all(warehouse.scratch(query)), EVERY_ROW))
        if not _hubs(run):
            return Batch(changes)
        rows = warehouse.rows(warehouse.select_all(renumbered, warehouse.matching("old_int_id", _hubs(run))))
        moved, erasures = {row["old_int_id"]: row["int_id"] for row in rows}, suppression.record_of(run)
        hubs = {
            name: {
                self.renamed.get(key, key): [moved.get(each, each) for each in held]
                for key, held in by_key.items()
            }
            for name, by_key in erasures["hubs"].items()
        }
        return Batch(changes, {suppression.STATE: erasures | {"hubs": hubs}})


def _respellings(run: Run) -> list[tuple[Spelling, Spelling]]:
    """Each changed key, as it was and is. A key that has left lives on in one that reads its column."""
    before, now, found = run.warehouse.state.get(STATE, {}), spellings(run.config), []
    for name, old in before.items():
        heirs = [other for other, new in now.items() if set(old["columns"]) & set(new["columns"])]
        heir = name if name in now else next((other for other in heirs if other not in before), None)
        if heir and (was := Spelling(**old["spelling"])) != run.config.key(heir).spelling:
            found.append((was, run.config.key(heir).spelling))
    return found


def _hubs(run: Run) -> set[int]:
    by_id = suppression.record_of(run).get("hubs", {})
    return {each for by_key in by_id.values() for held in by_key.values() for each in held}
