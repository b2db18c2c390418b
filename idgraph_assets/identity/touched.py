"""id_touched: the identifiers that each step's recent writes changed, so that later steps redo only those.

A step that cannot say what it changed breaks its log, and whoever reads that log then starts from nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from idgraph_assets import suppression
from idgraph_assets.identity.tables import DICTIONARY, TOUCHED
from idgraph_assets.steps import Batch, Run, digest
from idgraph_assets.warehouse import Change, Replace, Table

KEPT_FROM = 200_000
"""With fewer identifiers, redoing everything takes less time than finding what changed."""
KEPT_WRITES = 8
_PREFIX = "touched:"


@dataclass(frozen=True)
class Trail:
    """One step's place in the log: what it has read of others' changes, and what it writes of its own."""

    run: Run
    name: str
    writers: Sequence[str] = ()
    """The steps through whose changes alone its rows can change, as long as `recipe` is the same."""
    recipe: Any = None

    @property
    def is_kept(self) -> bool:
        return self._pays(self.run.warehouse.state.get("evidence", {}).get("last_int_id", 0))

    @property
    def can_follow(self) -> bool:
        """Whether the log holds all that has changed since the step last wrote."""
        own, warehouse = self._record(self.name), self.run.warehouse
        if self.run.full_refresh or not (
            self.is_kept and warehouse.has(self.name) and warehouse.has(TOUCHED.name)
        ):
            return False
        return own.get("recipe") == self._digest and all(
            own["read"][writer] >= self._record(writer).get("since", 0) for writer in self.writers
        )

    def news(self) -> str:
        """A relation of `writer`, `int_id` and `old_id`, for the changes that the step has yet to follow."""
        read = self._record(self.name)["read"]
        return f"({self.run.warehouse.sql('identity/touched/news', read=read)})"

    def logged(self, changed: str | None, identifiers: int = 0) -> Batch:
        """`changed` is a query for `int_id` and `old_id`. It runs before the step's other changes.

        The dictionary gives its new count of `identifiers`, which the state does not have yet.
        """
        if not (self.is_kept or self._pays(identifiers)):
            return Batch()
        warehouse, own = self.run.warehouse, self._record(self.name)
        number = own.get("number", 0) + 1
        since = max(own.get("since", number), number - KEPT_WRITES) if changed else number
        read = {writer: self._record(writer).get("number", 0) for writer in self.writers}
        state: dict[str, Any] = {}
        if not warehouse.has(TOUCHED.name):  # nobody can follow a log that was dropped
            entries = {name: old for name, old in warehouse.state.items() if name.startswith(_PREFIX)}
            state = {name: old | {"recipe": None} for name, old in entries.items()}
        state[_PREFIX + self.name] = {"number": number, "since": since, "read": read, "recipe": self._digest}
        if not changed and warehouse.has(TOUCHED.name):
            return Batch([], state)
        values = {"writer": self.name, "number": number}
        rows = warehouse.sql("identity/touched/logged", changed=changed, **values)
        # Clearing out seldom spares most writes a statement.
        stale = warehouse.sql("identity/touched/stale", since=since, **values)
        return Batch([Change(TOUCHED.name, rows, None if number % KEPT_WRITES else stale)], state)

    def anew(self, query: str) -> Batch:
        """The step's table, written whole."""
        log = self.logged(None)
        return Batch([Replace(self.name, query), *log.writes], log.state)

    def differences(
        self, new: Table, columns: Sequence[str], ends: Sequence[str] = ("int_id",), old: Table | str = ""
    ) -> str | None:
        """For `logged`: the `ends` of the rows in which `new` differs from `old` or the step's table."""
        warehouse = self.run.warehouse
        if not (self.is_kept and warehouse.has(self.name)):
            return None
        old = old or warehouse.table(self.name)
        return warehouse.sql("identity/touched/differences", old=old, new=new, columns=columns, ends=ends)

    def _pays(self, identifiers: int) -> bool:
        return identifiers >= KEPT_FROM and not self.run.warehouse.engine.bills_whole_columns

    @property
    def _digest(self) -> str:
        return digest(self.recipe, self.writers, suppression.revision(self.run))

    def _record(self, name: str) -> dict[str, Any]:
        return self.run.warehouse.state.get(_PREFIX + name, {})


def by_identifier(run: Run, name: str, query: Callable[[Table | None], str]) -> Iterator[Batch]:
    """Brings a table up to date whose rows each follow from the evidence rows that hold one identifier.

    `query` gives those of some `int_id`s, or of all. Nothing is kept unless the log is.
    """
    warehouse, whole = run.warehouse, query(None)
    trail = Trail(run, name, [DICTIONARY.name], whole)
    if trail.can_follow:
        news, log = warehouse.scratch(warehouse.select_all(trail.news())), trail.logged(None)
        change = Change(name, query(news), warehouse.matching("int_id", news))
        yield Batch([change, *log.writes], log.state, is_last=False)
    elif trail.is_kept:
        yield replace(trail.anew(whole), is_last=False)
