"""The rows that no run would take away: history, anchors, and the tables that earlier configs left."""

from collections.abc import Iterator
from dataclasses import dataclass

from idgraph_assets import pipeline
from idgraph_assets.config import GA4_TABLE
from idgraph_assets.forget import mentions
from idgraph_assets.forget.belongings import Belongings
from idgraph_assets.forget.residue import Residue
from idgraph_assets.forget.subjects import Subjects
from idgraph_assets.forget.surroundings import Groups, Surroundings, int_ids
from idgraph_assets.ga4.keys import key_columns
from idgraph_assets.ga4.tables import STORED_EVENTS
from idgraph_assets.graph.lineage import Spell
from idgraph_assets.graph.neighbourhood import Identifier
from idgraph_assets.steps import OnForget, Run
from idgraph_assets.warehouse import Change, Drop, Table


@dataclass(frozen=True)
class Past:
    """The IDs, of every kind and time, under which erased people's data was published."""

    own_ids: set[str]
    """These end with the erasure."""
    joint_ids: set[str]
    """Groups that others are in too, such as a household. They go on, but their history does not."""
    spells: list[Spell]
    neighbour_ids: set[str]
    """Those who share a device or another value, and so may have been credited with an erased row."""

    @classmethod
    def of(cls, around: Surroundings, subjects: Subjects, found: Belongings, groups: Groups) -> Past:
        gone = found.erased | found.contested
        own = {id for (_, id), members in groups.items() if members <= gone} | subjects.former_ids
        own |= set(subjects.people) if around.roles.person_id else set()
        joint = {id for (_, id), members in groups.items() if members & found.personal} - own
        lineage = around.lineage(own | joint)
        own, joint = lineage.with_ancestors(own), lineage.with_ancestors(joint)
        sharers = set[str]().union(*map(around.holders, found.shared | found.contested))
        return cls(own, joint, lineage.spells(own), (sharers | {id for _, id in groups}) - own - joint)


def drops(run: Run) -> list[Drop]:
    """What cannot be swept, and no step writes again: caches, and views that nothing has declared."""
    left = set(mentions.stored_tables(run, OnForget.REBUILD_OR_DROP)) - _built(run)
    views = {
        name for name in mentions.stored_tables(run, OnForget.SWEEP) if run.warehouse.row_count(name) is None
    }
    return [Drop(name) for name in sorted(left | views)]


def histories(
    run: Run, past: Past, found: Belongings, residue: Residue, id_names: list[str]
) -> Iterator[Change]:
    warehouse, names = run.warehouse, mentions.histories(run)
    if not names:
        return
    wanted = mentions.wanted_values(run, filter(mentions.is_distinctive, found.erased))
    for name, columns in names.items():
        conditions = [mentions.mentioning(run, name, wanted)]
        for column in (column for column in columns if column in (columns[0], *id_names)):
            # A master may list another ID as an attribute, as a household does its people.
            ids = past.own_ids | past.joint_ids if column == columns[0] else past.own_ids
            conditions.append(warehouse.matching(column, _ids(run, column, ids)))
        if {"key_name", "int_id"} <= {*columns}:  # it says which identifier a row is about, however short
            conditions.append(warehouse.matching("int_id", int_ids(found.erased)))
        conditions.append(_credited(run, name, past, residue))
        if past.spells:
            conditions.append(warehouse.sql("forget/shared_versions", column=columns[0], spells=past.spells))
        if any(conditions):
            yield Change(name, delete=" or ".join(f"({each})" for each in conditions if each))


def _credited(run: Run, history: str, past: Past, residue: Residue) -> str | None:
    """The condition for neighbours' versions that show a value from an erased row."""
    master = next((each for each in run.config.master_tables if f"{each.name}_history" == history), None)
    if not (master and past.neighbour_ids and master.id in mentions.histories(run)[history]):
        return None
    showing = mentions.mentioning(run, history, mentions.wanted_values(run, residue.of_master(master)))
    neighbours = run.warehouse.matching(master.id, _ids(run, master.id, past.neighbour_ids))
    return showing and f"{neighbours} and ({showing})"


def commits(run: Run, past: Past, found: Belongings, groups: Groups, id_names: list[str]) -> Iterator[Change]:
    """A value that stays for others must not carry the erased person's ID over to them."""
    warehouse = run.warehouse
    anchors = mentions.stored_tables(run, OnForget.DELETE_ANCHORS)
    if anchors and past.own_ids:
        own = warehouse.matching("canonical_id", _ids(run, "canonical_id", past.own_ids))
        yield from (Change(name, delete=own) for name in anchors)
    for name in id_names:
        theirs = [members for (of, id), members in groups.items() if of == name and id in past.own_ids]
        # A group that keeps no member would end without a row in the log of changes.
        staying = set().union(*(members - found.erased for members in theirs if members & found.erased))
        if staying:
            yield Change(f"{name}_members", delete=warehouse.matching("int_id", int_ids(staying)))


def sweeps(run: Run, past: Past, found: Belongings, residue: Residue) -> Iterator[Change]:
    """Nothing says which columns of these tables are keys, so a row goes if any cell is a value of theirs."""
    built, swept = _built(run), set(mentions.stored_tables(run, OnForget.SWEEP))
    left = (swept | set(mentions.stored_tables(run, OnForget.REBUILD))) - built
    if left := {name for name in left if run.warehouse.row_count(name)}:
        values = found.erased | {Identifier("", id) for id in past.own_ids}
        values |= residue.of(GA4_TABLE, ["session_id", *(path for path, _ in key_columns(run.config))])
        yield from _sweeps(run, left, values)
    # The run filters these by today's key columns. In the rest, seek only what cannot be another's value.
    yield from _sweeps(run, swept & built, set(filter(mentions.is_distinctive, found.erased)))


def _sweeps(run: Run, names: set[str], values: set[Identifier]) -> Iterator[Change]:
    if names:
        wanted = mentions.wanted_values(run, values)
        conditions = {name: mentions.mentioning(run, name, wanted) for name in sorted(names)}
        yield from (Change(name, delete=condition) for name, condition in conditions.items() if condition)


def leftover_events(run: Run, found: Belongings) -> str | None:
    """The condition for their stored events, once the config has no ga4 section to name the key columns.

    These may be the only copy, so customer 1 must not take stream 1 along.
    """
    everywhere = mentions.wanted_values(run, filter(mentions.is_distinctive, found.erased))
    as_user = mentions.wanted_values(run, found.erased)
    conditions = [
        mentions.mentioning(run, STORED_EVENTS, everywhere),
        mentions.mentioning(run, STORED_EVENTS, as_user, within=("user_id", "user_pseudo_id")),
    ]
    return " or ".join(filter(None, conditions)) or None


def _built(run: Run) -> set[str]:
    return {table.name for table in pipeline.declarations(pipeline.steps(run.config))}


def _ids(run: Run, column: str, ids: set[str]) -> Table:
    return run.warehouse.unlogged({column: "STRING"}, [(id,) for id in sorted(ids)])
