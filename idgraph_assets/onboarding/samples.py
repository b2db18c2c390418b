"""A sample of a column's values, and what they show. Values are never printed."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from statistics import mode
from typing import NamedTuple

from idgraph_assets.config import GA4_TABLE
from idgraph_assets.warehouse.templates import macros

EMAIL = r"[^@\s:/;,|]+@[^@\s/;,|]+\.[^@\s/;,|]+"
SHA256 = r"[0-9a-f]{64}"
UUID = r"\{?[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}\}?"
GA_COOKIE = r"(GA\d\.[\d-]+\.)?\d{5,}\.\d{9,10}"
_LOOKED_AT = 500


class Witness(NamedTuple):
    """Whose row a value is in, as far as the row says."""

    email: str | None = None
    given_name: str | None = None


@dataclass(eq=False)
class Sample:
    table: str
    column: str
    values: dict[str, Witness] = field(default_factory=dict)
    """Distinct, and without junk. Picked by hash, so that two samples show their columns' overlap."""
    cells: Sequence[str | None] = ()
    """Of the table's first rows, in order. Junk is None."""
    answers: frozenset[str] = frozenset()
    """The distinct first cells in lower case, junk included, if they are few."""

    def __post_init__(self) -> None:
        self.values = {value: witness for value, witness in self.values.items() if not is_junk(value)}

    def __str__(self) -> str:
        return f"GA4's {self.column}" if self.table == GA4_TABLE else f"{self.table}.{self.column}"

    def share(self, fits: Callable[[str], object]) -> float:
        head = list(self.values)[:_LOOKED_AT]
        return sum(bool(fits(value)) for value in head) / max(len(head), 1)

    def mostly(self, pattern: str) -> bool:
        return self.share(re.compile(pattern, re.I).fullmatch) > 0.6

    @cached_property
    def filled(self) -> int:
        return sum(cell is not None for cell in self.cells)

    @cached_property
    def is_unique(self) -> bool:
        """Whether nearly every row has a value of its own."""
        return len({*self.cells} - {None}) >= 0.8 * len(self.cells)

    @cached_property
    def is_token(self) -> bool:
        """Whether its values can be IDs: they are no words, dates, amounts or addresses."""
        others = r".*\s.*|\d{4}-\d\d-\d\d(T.*)?|[$€£-]?\d+[.,]\d\d?|(\d+\.){3}\d+|(https?:|/).*|\D{0,15}"
        return not self.mostly(others)

    @cached_property
    def is_counter(self) -> bool:
        """Numbers that lie close together, which overlap with any other system's by chance."""
        numbers = sorted(int(value) for value in self.values if re.fullmatch(r"[0-9]{1,18}", value))
        if not numbers or 2 * len(numbers) <= len(self.values):
            return False
        gaps = sorted(after - before for before, after in zip([0, *numbers], numbers, strict=False))
        return numbers[len(numbers) // 2] < 1_000_000 or gaps[(len(gaps) - 1) // 2] < 100

    @cached_property
    def shape(self) -> str:
        """Such as c9 for C1234, and x for a hash or a UUID."""
        head = [value.lower() for value in self.values][:_LOOKED_AT] or [""]
        return mode(re.sub(r"\d+", "9", re.sub(r"[0-9a-z-]{14,}", "x", value)) for value in head)

    @cached_property
    def separator(self) -> str | None:
        """What parts the values of a cell that lists several."""
        listing = (mark for mark in ";|," if any(mark in value for value in self.values))
        return next((mark for mark in listing if self.split(mark).is_token), None)

    def split(self, mark: str) -> Sample:
        values = {part.strip(): seen for value, seen in self.values.items() for part in value.split(mark)}
        return replace(self, values=values)

    def respelled(self, spell: Callable[[str], str]) -> Sample:
        return replace(self, values={spell(value): witness for value, witness in self.values.items()})

    def overlap(self, other: Sample) -> float:
        """The share of the smaller sample that the other also holds."""
        shared = self.values.keys() & other.values.keys()
        return len(shared) / max(min(len(self.values), len(other.values)), 1)

    def agrees(self, other: Sample, by_name_only: bool = False) -> bool | None:
        """Whether equal values go with equal emails or names; None where no value has one in both."""
        verdicts = []
        for value in self.values.keys() & other.values.keys():
            pairs = list(zip(self.values[value], other.values[value], strict=True))[by_name_only:]
            if compared := [ours == theirs for ours, theirs in pairs if ours and theirs]:
                verdicts.append(any(compared))
        return 3 * sum(verdicts) >= 2 * len(verdicts) if verdicts else None


class Spread(NamedTuple):
    """How a column's values fall among people, in the rows that have both."""

    values: int
    people: int
    shared: int
    """Values that several people have."""

    @classmethod
    def of(cls, sample: Sample, people: Sequence[str | None]) -> Spread:
        holders = defaultdict(set)
        for cell, person in zip(sample.cells, people, strict=False):
            if cell and person:
                holders[cell].add(person.lower())
        shared = sum(len(each) > 1 for each in holders.values())
        return cls(len(holders), len(set().union(*holders.values())), shared)

    @property
    def is_crowded(self) -> bool:
        """As a firm's number is by its staff, or an adviser's email by their customers."""
        return self.people > 2 * self.values + 2

    @property
    def is_often_shared(self) -> bool:
        return self.shared > 2 + 0.2 * self.values


def cleaned(text: str | None) -> str | None:
    """As a run reads a file's value."""
    return text and re.sub(r"^'|[\u200b-\u200f\u202a-\u202e\ufeff]", "", text).strip()


def is_junk(value: str) -> bool:
    return bool(_junk().search(value))


@cache
def _junk() -> re.Pattern[str]:
    return re.compile(macros("duckdb", "macros/values").no_identifier)
