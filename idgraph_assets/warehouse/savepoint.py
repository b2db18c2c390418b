"""Undoes a run's writes. Both engines can read a table as it was, so a run that goes well pays nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from idgraph_assets.warehouse.tables import Table
from idgraph_assets.warehouse.writes import EVERY_ROW, Change, Drop, Query, RenameColumn, Replace, Write

if TYPE_CHECKING:
    from idgraph_assets.warehouse.base import Warehouse


class Past(Protocol):
    """The warehouse at one moment."""

    def rows(self, name: str, condition: str) -> Table:
        """Those rows of a table that met a condition then, as a scratch table."""

    def query(self, name: str) -> Query | None:
        """A view or table function as it is now; None for a table."""

    def close(self) -> None: ...


class Savepoint:
    def __init__(self, warehouse: Warehouse, past: Past) -> None:
        self.warehouse, self.past = warehouse, past
        self.state, self.stamps = dict(warehouse.state), dict(warehouse.stamps)
        self.scopes: dict[str, list[str]] = defaultdict(list)
        self.replaced: dict[str, Replace] = {}
        self.queries: dict[str, Query] = {}

    def watch(self, writes: Sequence[Write]) -> bool:
        """Note what it takes to undo writes that are about to happen. False if nothing would."""
        for write in (write for write in writes if write.name in self.stamps):
            if isinstance(write, Change):
                self.scopes[write.name].append(write.scope or EVERY_ROW)
            elif isinstance(write, Replace):
                self.replaced[write.name] = write
            elif isinstance(write, RenameColumn):
                return False
            elif query := self.queries.get(write.name) or self.past.query(write.name):
                self.queries[write.name] = query
            else:
                return False
        return True

    def roll_back(self) -> None:
        """In an order that leaves, wherever it is cut off, a warehouse from which a run can go on."""
        warehouse = self.warehouse
        scopes = {name: " or ".join(f"({each})" for each in found) for name, found in self.scopes.items()}
        scopes |= dict.fromkeys(self.replaced, EVERY_ROW)
        rows = {name: warehouse.select_all(self.past.rows(name, scope)) for name, scope in scopes.items()}
        self.past.close()
        warehouse.write([Drop(name) for name in sorted(warehouse.stamps.keys() - self.stamps.keys())])
        for name, write in self.replaced.items():
            warehouse.write([replace(write, query=rows.pop(name))], stamp=self.stamps[name] or "")
        changes = [Change(name, query, scopes[name]) for name, query in rows.items()]
        warehouse.write(changes, dict.fromkeys(warehouse.state) | self.state)
        for name, query in self.queries.items():
            warehouse.write([query], stamp=self.stamps[name] or "")
