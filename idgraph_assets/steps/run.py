"""What the steps of one run share."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from hashlib import sha256
from typing import Any
from uuid import uuid4

from pydantic_core import to_jsonable_python

from idgraph_assets.config import Config
from idgraph_assets.errors import RunStopped
from idgraph_assets.warehouse import Warehouse


@dataclass
class Run:
    config: Config
    warehouse: Warehouse
    id: str = field(default_factory=lambda: str(uuid4()))
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    start: date = date.min
    end: date = date.max
    """Shards are read only from `start` to `end`, both included."""
    full_refresh: bool = False
    accept_changes: bool = False
    warnings: list[str] = field(default_factory=list)
    """For the person who runs this. Like all logs and metadata, they never hold an identifier."""
    notes: list[str] = field(default_factory=list)
    """Likewise, for what needs no attention."""
    _memo: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.full_refresh |= self.config.full_refresh

    def once[T](self, name: str, compute: Callable[[], T]) -> T:
        """Compute something, such as a listing of shards, once a run."""
        if name not in self._memo:
            self._memo[name] = compute()
        return self._memo[name]

    def version(self, name: str) -> str | None:
        """The version at which a step last wrote; None if it never has."""
        if not self.warehouse.has(name):
            return None
        return self.warehouse.state.get(f"version:{name}") or self.warehouse.stamps[name]

    def stop_unless_accepted(self, harm: str, cure: str) -> None:
        """A guard's verdict. Whatever the run has written since its savepoint is undone."""
        if not self.accept_changes:
            self.warehouse.roll_back()
            raise RunStopped(
                f"{harm} Nothing was changed. {cure} If it is intended, run again with --accept-changes "
                "(accept_changes in Dagster's run config)."
            )


def digest(*parts: Any) -> str:
    """A short hash of plain values, dates, paths, dataclasses and config sections."""
    return sha256(json.dumps(to_jsonable_python(parts), sort_keys=True).encode()).hexdigest()[:20]
