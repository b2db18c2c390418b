"""What became of IDs, and where they came from, by the logs of changes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from idgraph_assets.graph.ids import in_lists
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import Row

Spell = tuple[str, datetime | None, datetime]
"""Another's ID, and from when until when its group held a person's identifiers."""


def as_id(text: str) -> str | None:
    """The text as an ID is written, if it has the form of one."""
    value = text.strip().lower()
    return value if re.fullmatch(r"[0-9a-f]{24}", value) else None


@dataclass(frozen=True)
class Lineage:
    changes: list[Row]
    """The oldest first."""

    @classmethod
    def around(cls, run: Run, id_names: Iterable[str], ids: Iterable[str]) -> Lineage:
        """The changes of these IDs, of the IDs at the other end of those, and so on."""
        warehouse = run.warehouse
        logged = [name for name in id_names if warehouse.has(f"{name}_changes")]
        changes, wanted = dict[tuple[object, ...], Row](), set(ids)
        known = set(wanted)
        while wanted and logged:
            queries = (warehouse.sql("graph/changes", id_names=logged, ids=some) for some in in_lists(wanted))
            rows = [row for query in queries for row in warehouse.rows(query)]
            changes |= {tuple(row.values()): row for row in rows}
            wanted = {row[end] for row in rows for end in ("old_id", "new_id") if row[end]} - known
            known |= wanted
        return cls(
            sorted(changes.values(), key=lambda row: (row["changed_at"], row["old_id"], row["new_id"] or ""))
        )

    @cached_property
    def heirs(self) -> dict[str, str]:
        """For each retired ID, the last of its line: today's ID, or the one that was removed."""
        retired = (row for row in self._retirements if not row["is_old_id_live"])
        successors, found = {row["old_id"]: row["new_id"] for row in retired}, {}
        for old_id in successors:
            found[old_id] = old_id
            # Each hop is later than the one before, so the walk ends.
            while successor := successors.get(found[old_id]):
                found[old_id] = successor
        return found

    def current(self, id: str) -> str | None:
        """Today's ID for one that may be retired; None if its line ended in a removal."""
        last = self.heirs.get(id, id)
        return None if last in self.heirs else last

    def with_ancestors(self, ids: set[str]) -> set[str]:
        return ids | {old_id for old_id, heir in self.heirs.items() if heir in ids}

    def history(self, id: str) -> list[Row]:
        """The changes of an ID and of the IDs that it took over."""
        line = {id}
        while earlier := {row["old_id"] for row in self._retirements if row["new_id"] in line} - line:
            line |= earlier
        fields = ("old_id", "new_id", "change", "changed_at")
        return [
            {name: row[name] for name in fields}
            for row in self.changes
            if {row["old_id"], row["new_id"]} & line
        ]

    def born_of(self, ids: set[str]) -> set[str]:
        """The IDs that were first issued when identifiers split off these, or off another such ID."""
        family, seen = set(ids), set[str]()
        for row in self.changes:
            if row["change"] == "split" and row["old_id"] in family and row["new_id"] not in seen:
                family.add(row["new_id"])
            seen |= {row["old_id"], row["new_id"]}
        return family - ids

    def parted_from(self, ids: set[str]) -> set[str]:
        """The live IDs on the other side of a split from one of these."""
        splits = [{row["old_id"], row["new_id"]} for row in self.changes if row["change"] == "split"]
        return {
            current for ends in splits if ends & ids for id in ends - ids if (current := self.current(id))
        } - ids

    def spells(self, ids: set[str]) -> list[Spell]:
        """When these IDs were part of another's group, before a split or an undone merge."""
        joined, splits = dict[frozenset[str], datetime](), []
        for row in self.changes:
            pair = frozenset((row["old_id"], row["new_id"]))
            if row["change"] == "merged":
                joined[pair] = row["changed_at"]
            elif row["change"] != "restored":
                splits.append((row["old_id"], row["new_id"], joined.get(pair), row["changed_at"]))
        # A group that held them from its beginning got them from the group that it split off.
        found, since_ever = list[Spell](), set(ids)
        for old_id, new_id, began, ended in reversed(splits):
            if new_id in since_ever and old_id not in ids:
                found.append((old_id, began, ended))
                since_ever |= set() if began else {old_id}
        return found

    @property
    def _retirements(self) -> list[Row]:
        return [row for row in self.changes if row["change"] not in ("split", "restored")]
