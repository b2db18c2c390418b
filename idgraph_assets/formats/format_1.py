"""Format 1, of release 0.1.0."""

import re
from contextlib import suppress
from typing import Any

from idgraph_assets import sources
from idgraph_assets.config import Id
from idgraph_assets.errors import InputError
from idgraph_assets.ga4 import checks, columns, view
from idgraph_assets.ga4.tables import IDENTIFIERS, PROFILE, SHARDS, STORED_EVENTS
from idgraph_assets.identity import guards
from idgraph_assets.identity.evidence import respelling
from idgraph_assets.identity.numbering import committed_ids
from idgraph_assets.identity.tables import EVIDENCE, REFUSALS, RULES, of_id
from idgraph_assets.steps import OnForget, Run, declarations
from idgraph_assets.steps.daily import day_version
from idgraph_assets.warehouse import Change, Replace


def state(run: Run) -> dict[str, Any]:
    old = run.warehouse.state
    ids = committed_ids(run)
    last = {"ids": ids, "has_consent": bool(run.config.consent)}
    spellings = {
        key: each | {"spelling": each["spelling"] | {"edition": 1}}
        for key, each in respelling.spellings(run.config).items()
        if key in old.get("numbering", {}).get("keys", {})
    }
    return {
        **_days(old),
        **_members(run),
        **_censuses(run),
        declarations.STATE: _tables(run, ids),
        guards.STATE: last,
        respelling.STATE: spellings,
    }


def changes(run: Run) -> list[Change]:
    warehouse, found = run.warehouse, []
    for name in (f"{id}_anchors" for id in committed_ids(run)):
        if warehouse.has(name):
            found.append(Change(name, warehouse.values({"rests_on": "INT64"}, [])))
    if warehouse.has(EVIDENCE.name):
        found.append(Change(EVIDENCE.name, warehouse.values({"lone_date": "DATE"}, [])))
    if warehouse.has(PROFILE):
        found.append(Change(PROFILE, warehouse.values({"is_junk": "BOOL"}, [])))
    if warehouse.has(RULES.name) and run.config.consent:
        table_id = warehouse.state["numbering"]["tables"].get(run.config.consent.table, -1)
        found.append(Change(REFUSALS.name, warehouse.sql("formats/refusals", table_id=table_id)))
    return found


def partition_evidence(run: Run) -> None:
    """It only lowers the bill, so it follows the upgrade, and a table with access controls goes without."""
    warehouse, name = run.warehouse, EVIDENCE.name
    if warehouse.engine.bills_whole_columns and warehouse.has(name):
        rows = warehouse.select_all(warehouse.table(name))
        with suppress(InputError):
            warehouse.write([Replace(name, rows, EVIDENCE.partition_by, EVIDENCE.cluster_by)])


def _days(old: dict[str, Any]) -> dict[str, Any]:
    """The days that were decoded stay as they are. Each day's identifiers are read again."""
    found: dict[str, Any] = {name: None for name in old if name.startswith("days:")}
    for name, facts in old.items():
        table = name.partition("/")[0]
        if table in (SHARDS, PROFILE):
            found[name] = [day_version(1, facts[:3]), facts]
        elif table == STORED_EVENTS:
            found[name] = [day_version(1, (facts[:3], 0)), facts]
        elif table == IDENTIFIERS and name != table:
            found |= {name: None, f"{name}/": ["format 1", None]}
    if old.get("failed_checks:ga4_events"):  # which days failed was not recorded
        days = [name.split("/", 2) for name in old if name.startswith(f"{STORED_EVENTS}/")]
        found[checks.UNCHECKED] = [(property, day) for _, day, property in days]
    return found


def _members(run: Run) -> dict[str, Any]:
    """Each was stored in one column, of its own type."""
    old = run.warehouse.state
    if view.LAYOUT not in old:
        return {columns.MEMBERS: None}
    members = [
        [*row, None, [] if row[0] == "event_name" else [row[3]]] for row in old[view.LAYOUT]["members"]
    ]
    return {columns.MEMBERS: members, view.LAYOUT: old[view.LAYOUT] | {"members": members}}


def _censuses(run: Run) -> dict[str, Any]:
    """So that the first export after the upgrade is judged too: by our copy, or else by the evidence."""
    warehouse, found = run.warehouse, {}
    numbers = warehouse.state.get("numbering", {"tables": {}, "keys": {}})
    rows = warehouse.rows(warehouse.sql("formats/value_counts")) if warehouse.has(EVIDENCE.name) else []
    values = {(row["table_id"], row["key_type"]): row["value_count"] for row in rows}
    for table in run.config.tables:
        counts, keys = {}, [each.key for each in table.key_columns]
        for each in table.key_columns if not table.keep_history else []:
            place = numbers["tables"].get(table.name), numbers["keys"].get(each.key)
            if keys.count(each.key) == 1 and place in values:
                counts[f"values of {each.source}"] = values[place]
        if warehouse.has(copy := sources.copy_name(table)):
            counts = {"rows": warehouse.row_count(copy)} | counts
        found[f"census:{table.name}"] = {"version": None, "counts": counts}
    return found


def _tables(run: Run, ids: list[str]) -> dict[str, Any]:
    """What the stored tables are. Format 1 did not say, so the state and their names must tell."""
    warehouse = run.warehouse
    known = [table for name in ids for table in of_id(run.config, Id(name=name))]
    found = {table.name: (table.forget, table.is_lasting) for table in known}
    found |= dict.fromkeys((SHARDS, PROFILE, "ga4_columns", RULES.name), (OnForget.NOTHING, False))
    found[STORED_EVENTS] = (OnForget.DELETE_EVENTS, True)
    for name in sorted(warehouse.stamps.keys() - found.keys()):
        if f"days:{name}" in warehouse.state:
            found[name] = (OnForget.REBUILD_OR_DROP, False)
        elif any(re.fullmatch(f"{id}_(source|result)_key_stats", name) for id in ids):
            found[name] = (OnForget.NOTHING, True)
        elif name.startswith("kept_") and f"version:{name}" in warehouse.state:
            found[name] = (OnForget.SWEEP, True)
        elif name.endswith("_history") and f"version:{name}" in warehouse.state:
            found[name] = (OnForget.DELETE_VERSIONS, True)
        elif re.fullmatch(r"(enriched_)?ga4_events|events|ga4_match_\w+", name):
            found[name] = (OnForget.NOTHING, False)
    return {
        name: {"forget": forget, "is_lasting": is_lasting, "key_columns": []}
        for name, (forget, is_lasting) in found.items()
        if warehouse.has(name)
    }
