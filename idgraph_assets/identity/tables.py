"""The tables of this stage."""

from datetime import date

from idgraph_assets.config import Config, Id
from idgraph_assets.steps import Declaration, OnForget

_BATCH = {
    "table_id": "The source's number.",
    "batch_date": "The day that the rows were read with, where a source is read in parts.",
}
_IDENTIFIER = {"key_name": "The identifier's key.", "id": "Its normalized value.", "int_id": "Its integer."}
_MICROS = {"first_seen": "Its first time, in microseconds.", "last_seen": "Its last time, in microseconds."}
_NAME = {"person_name": "The name in the row, as `given|family`."}
_TIMES = {"first_seen_at": "When it was first seen.", "last_seen_at": "When it was last seen."}

UNDATED = date(1970, 1, 1)
"""The `lone_date` of rows that are not GA4's. They share a partition, since their table is replaced whole."""

DICTIONARY = Declaration(
    "id_dictionary",
    "One row per identifier, with an integer that is never reassigned.",
    OnForget.REBUILD,
    _IDENTIFIER,
    cluster_by=("id",),
    is_lasting=True,
)
EVIDENCE = Declaration(
    "id_evidence",
    "The sources as integers: one row per identifier of each distinct row and day.",
    OnForget.REBUILD,
    {
        **_BATCH,
        **_MICROS,
        "row_id": "Ties the identifiers of one source row together.",
        "seen_date": "The row's day.",
        "key_type": "The key's number.",
        "int_id": "The identifier.",
        "other_keys": "A bit for each key that the rest of the row holds.",
        "row_count": "How many equal source rows this stands for.",
        **_NAME,
        "is_past": "Whether only keep_history remembers the row.",
        "fingerprint": "A hash of the row as the source has it, by which DuckDB knows it again.",
        "lone_date": "For a row that holds only a cookie, its GA4 day or 1970-01-01. Few queries need these.",
    },
    partition_by="lone_date",
    cluster_by=("table_id", "batch_date"),
    is_public=False,
)
DROPPED = Declaration(
    "dropped_values",
    "One row per table, batch, key and reason: how many values were no identifier.",
    OnForget.NOTHING,
    {
        **_BATCH,
        "table_name": "The source.",
        "key_name": "The key; NULL where whole rows were dropped.",
        "reason": "empty, junk, invalid_text, invalid_pattern, unknown_type or forgotten.",
        "row_count": "How many source rows had such a value.",
    },
)
RULES = Declaration(
    "id_rules",
    "One row per block, allow or unlink override that matches the data.",
    OnForget.NOTHING,
    {"action": "What it does.", "key_type_*": "The key's number.", "int_*": "The identifier."},
    is_public=False,
)
REFUSALS = Declaration(
    "consent_refusals",
    "One row per identifier whose consent is refused. It stands until a later row grants it.",
    OnForget.NOTHING,
    {
        "int_id": "The identifier.",
        "refused_at": "The time of the refusal, in microseconds.",
        "grants": "How many grants of the same time it outweighed.",
        "stated_under": "A hash of consent.granted, unless the row was blank.",
    },
    is_lasting=True,
    is_public=False,
)
NICKNAMES = Declaration(
    "id_nicknames",
    "One row per pair of a given name and a nickname for it.",
    OnForget.NOTHING,
    {"pair": "The SHA-256 of `one|other`, in the order of the alphabet."},
    is_public=False,
)
TOUCHED = Declaration(
    "id_touched",
    "One row per identifier, session or ID that a recent write of a step changed.",
    OnForget.NOTHING,
    {
        "writer": "The step.",
        "number": "Which of its writes, from 1.",
        "int_id": "The identifier, or a session's key.",
        "old_id": "The ID that it has left, or one whose master row was written again.",
    },
    is_asset=False,
    is_optional=True,
    is_public=False,
)
ITERATIONS = Declaration(
    "iteration_log",
    "One row per round of the components.",
    OnForget.NOTHING,
    {
        "id_name": "The ID.",
        "iteration": "The round, from 1.",
        "updates": "How many nodes moved; 0 in the last.",
        "run_at": "The run's start.",
    },
    is_asset=False,
    is_lasting=True,
    is_optional=True,
)


def kept(table: str) -> Declaration:
    return Declaration(
        f"kept_{table}",
        f"One row per day and combination of identifiers that {table} has ever held.",
        OnForget.SWEEP,
        {
            **_BATCH,
            **_MICROS,
            "text_*": "A key or trait column, as the source had it; NULL where its link has lapsed.",
            "is_past": "Whether the source no longer has the row.",
            "seen_date": "The row's day.",
            "row_count": "How many equal source rows this stands for.",
        },
        is_lasting=True,
        is_public=False,
    )


def of_id(config: Config, id: Id, *parts: str) -> list[Declaration]:
    """Some of an ID's tables, by the ends of their names; without any, all."""
    name, group = id.name, {"canonical_id": f"The {id.name}."}

    def table(part: str, text: str, forget: OnForget, columns: dict[str, str], **more: object) -> Declaration:
        return Declaration(f"{name}_{part}", text, forget, columns, **more)  # type: ignore[arg-type]

    def debug(part: str) -> Declaration:
        text, columns = f"The {part} that the last run recomputed.", {"*": "A working column."}
        return table(
            f"debug_{part}",
            text,
            OnForget.REBUILD_OR_DROP,
            columns,
            is_asset=False,
            is_optional=True,
            is_public=False,
        )

    nothing, rebuild = OnForget.NOTHING, OnForget.REBUILD
    degree = {"degree": "How many values it shares a row with.", "z_score": "That of its log degree."}
    tables = [
        table(
            "lookup",
            f"One row per merged identifier, with its {name}.",
            nothing,
            {
                **group,
                "id": "The identifier's normalized value.",
                "id_key_type": f"Its key's number in {name}_keys.",
                "id_source_table_ids": f"Its sources' numbers in {name}_tables.",
                "canonical_id_first_seen_at": "The group's first time, in epoch seconds.",
                "canonical_id_last_seen_at": "The group's last time, in epoch seconds.",
                "id_first_seen_at": "The identifier's first time, in epoch seconds.",
                "id_last_seen_at": "The identifier's last time, in epoch seconds.",
            },
        ),
        table(
            "outliers",
            "One row per identifier that is blocked or shared too widely.",
            rebuild,
            {
                **_IDENTIFIER,
                **degree,
                "reason": "The rule that set it aside, such as max_degree or several_names.",
                "toward_key": "The key of the values that it is shared with.",
                "loses": "edges, or only connections to devices.",
            },
        ),
        table(
            "conflicts",
            "One row per identifier that names or do_not_merge_key settled, and claimant that lost it.",
            rebuild,
            {**_IDENTIFIER, "canonical_id": "The claimant."},
        ),
        table(
            "changes",
            f"One row per change of a published {name}.",
            nothing,
            {
                "old_id": "The ID that changed.",
                "new_id": "The ID that took some or all of its identifiers; NULL if none did.",
                "change": "merged, split, renamed, removed or restored.",
                "changed_at": "The run's start.",
            },
            is_lasting=True,
        ),
        table(
            "members",
            "One row per merged identifier, as of the last commit.",
            rebuild,
            {
                **group,
                **_IDENTIFIER,
                **_MICROS,
                "key_type": "The key's number.",
                "group_id": "The integer of one member of the group.",
                "is_contested": "Whether do_not_merge_key split its component.",
                "group_*_seen": "The group's time, in microseconds.",
                "table_set": "Its sources, as bits.",
            },
            cluster_by=("key_type", "id"),
            is_asset=False,
            is_lasting=True,
            is_public=False,
        ),
        table(
            "stand_ins",
            "One row per source row and shared value that its name takes away from the value's owner.",
            rebuild,
            {
                **_IDENTIFIER,
                **_NAME,
                "row_id": "The row in id_evidence.",
                "key_type": "The number of the value's key.",
                "stand_in": "An account of the person with that name, which takes the value's place.",
                "stand_in_type": "The number of that account's key.",
            },
            is_asset=False,
            is_optional=True,
            is_public=False,
        ),
        table(
            "graph",
            "One row per edge of the last commit.",
            nothing,
            {"int_*": "An end."},
            is_asset=False,
            is_public=False,
        ),
        *(
            table(
                part,
                text,
                nothing,
                {"*": "A working column."},
                is_asset=False,
                is_optional=True,
                is_public=False,
            )
            for part, text in [
                ("nodes", "One row per identifier, with its times, its sources and the keys beside it."),
                ("degrees", "One row per identifier and key of which it shares rows with several values."),
            ]
        ),
        table(
            "anchors",
            f"One row per {name} ever published, with the identifier that it belongs to.",
            OnForget.DELETE_ANCHORS,
            {
                **group,
                "int_id": "The anchor.",
                "commit_number": "The commit that first published the ID.",
                "first_seen": "The anchor's first time then, in microseconds.",
                "rests_on": "While the anchor is absent, the identifier that holds the ID for it.",
            },
            is_asset=False,
            is_lasting=True,
            is_optional=not config.is_persistent(id),
            is_public=False,
        ),
        table(
            "redirects",
            f"One row per retired {name}.",
            nothing,
            {"old_id": "The retired ID.", "canonical_id": "Today's ID; NULL if it was removed."},
            is_asset=False,
        ),
        table(
            "keys",
            "One row per merged key.",
            nothing,
            {"key_type": "Its number.", "key_name": "Its name."},
            is_asset=False,
        ),
        table(
            "tables",
            "One row per source.",
            nothing,
            {"table_id": "Its number.", "table_name": "Its name."},
            is_asset=False,
        ),
        *map(debug, ("edges", "nodes", "groups")),
        table(
            "links",
            f"One row per value of a link key that exactly one {name} holds.",
            rebuild,
            {
                **group,
                **_IDENTIFIER,
                "key_type": "The key's number.",
                "is_on_one_device": "Whether it was seen on one device only, where it counts as a login.",
                "is_refused": "Whether it was seen on a device that refuses consent.",
            },
            cluster_by=("key_type", "id"),
            is_public=False,
        ),
        table(
            "connections",
            f"One row per {name} and device that were seen together.",
            nothing,
            {
                **group,
                **_TIMES,
                "attached_id": "The device's ID.",
                "attached_name": "The name of that ID.",
                "strength": "On how many days they shared a row.",
                "max_strength": "The highest strength of anyone on the device.",
                "is_strongest": "Whether this is the device's strongest connection.",
                "is_attached": "Whether the device goes to this ID.",
            },
            cluster_by=("attached_id",),
        ),
        table(
            "sessions",
            f"One row per GA4 session in which a {name} was identified.",
            rebuild,
            {
                "session_id": "The session.",
                "canonical_id": f"The {name}; NULL if there were several.",
                "*_date": "The first or last day on which it named one.",
            },
            is_public=False,
        ),
        table(
            "identifiers",
            f"One row per {name} and identifier.",
            nothing,
            {**group, **_IDENTIFIER, **_TIMES, "role": "merged, attached or linked."},
        ),
        table(
            "profiles",
            f"One row per {name}, with the newest 100 values of each key.",
            nothing,
            {**group, "*": "This key's values, newest first."},
        ),
        table(
            "edges",
            "One row per pair of identifiers that share a source row. Its figures are its busier end's.",
            nothing,
            {
                **degree,
                "int_*": "An end.",
                "role": "merged, attached or linked.",
                "status": "Normal or Outlier.",
            },
        ),
    ]
    by_part = {each.name.removeprefix(f"{name}_"): each for each in tables}
    return [by_part[part] for part in parts] if parts else tables
