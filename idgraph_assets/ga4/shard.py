"""A shard is GA4's export of one property and day. The record of each stored day says which it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from idgraph_assets.steps import Day, Run
from idgraph_assets.steps.daily import recorded

KINDS = ("daily", "fresh", "intraday")
"""The best first."""


@dataclass(frozen=True)
class Shard:
    kind: str
    parts: tuple[str, ...]
    """A fingerprint of each file or table."""
    omitted: tuple[str, ...] = ()
    """The export's columns that are not stored."""
    rows: Mapping[date, int] = field(default_factory=dict, compare=False)
    """By event_date, which is nearly always the shard's date. Empty until the shard is counted."""

    @property
    def fingerprint(self) -> list[Any]:
        return [self.kind, self.parts, self.omitted]

    @property
    def row_count(self) -> int:
        return sum(self.rows.values())

    @property
    def facts(self) -> list[Any]:
        return [*self.fingerprint, {str(day): count for day, count in self.rows.items()}]

    @classmethod
    def of(cls, facts: list[Any]) -> Shard:
        kind, parts, omitted, rows = facts
        return cls(
            kind, tuple(parts), tuple(omitted), {date.fromisoformat(day): n for day, n in rows.items()}
        )


def held(run: Run, table: str) -> dict[Day, Shard]:
    """The shards whose rows are in a table."""
    return {day: Shard.of(entry.facts) for day, entry in recorded(run, table).items()}
