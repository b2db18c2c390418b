"""Where a relation, or a typed text, holds identifiers. sql/macros/values.sql reads them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from idgraph_assets.config import Config, Key
from idgraph_assets.errors import InputError, WarehouseError
from idgraph_assets.warehouse import Column, Warehouse, find_column

WORKING_COLUMN = re.compile(
    r"_((key|id|text|clean|value|dropped)_\d+|by_(key|link|session|device)|(trait|folded|is_outlier|idgraph)_\w+)$",
    re.I,
)
"""What the macros add to a relation. DuckDB would read a source's column of that name in its place."""
GUARDED_FROM = 20


@dataclass(frozen=True)
class Slot:
    """A column of identifiers: of one key or, in an edge list, of the key that `type_column` names."""

    column: str
    """A SQL expression."""
    type: str
    keys: tuple[Key, ...]
    type_column: str | None = None
    is_file: bool = False
    """Its values may have been through a spreadsheet."""
    separator: str | None = None
    """Its cells list several values. The first stands for the cell, but all are evidence."""
    parts: tuple[int | str, ...] = ()
    """In place of a column: traits, and the numbers of earlier slots, counted from 1."""
    is_named: bool = False
    """It holds a contact key, in a relation that has names."""


def with_parts(config: Config, slots: Sequence[Slot], traits: Collection[str] = ()) -> list[Slot]:
    """The slots and, after them, one for each way to make a key of its parts."""
    made = made_keys(config, [slot.keys[0].name for slot in slots if not slot.type_column], traits)
    found = [
        *slots,
        *(Slot("cast(null as string)", "STRING", (config.key(key),), parts=parts) for key, parts in made),
    ]
    return [replace(slot, is_named="given_name" in traits and slot.keys[0].is_contact) for slot in found]


def made_keys(
    config: Config, keys: Sequence[str], traits: Collection[str] = ()
) -> list[tuple[str, tuple[int | str, ...]]]:
    """The keys with parts that a row can have, given the keys of its columns. Two phones make two."""

    def choices(part: str) -> Sequence[int | str]:
        if part in config.key_names:
            return [number for number, key in enumerate(keys, 1) if key == part]
        return [part] if part in traits else []

    return [
        (key.name, parts)
        for key in config.keys
        if key.parts
        for parts in product(*map(choices, config.parts_of(key)))
    ]


def override_slots(config: Config) -> list[Slot]:
    return [Slot(f"id_{side}", "STRING", tuple(config.keys), f"key_{side}", is_file=True) for side in (1, 2)]


def scalar_column(columns: list[Column], path: str, where: str) -> tuple[str, str]:
    """The SQL and the type of a column that must hold one value a row."""
    sql, column = find_column(columns, path, where)
    if column.repeated or column.fields:
        raise InputError(f"Column '{path}' of {where} holds several values a row. Name a column with one.")
    return sql, column.type


def bracketed(expression: str) -> str:
    """A user's expression as part of a query. It may end in a comment."""
    return f"(\n{expression}\n)"


def expression_type(warehouse: Warehouse, columns: Sequence[Column], text: str, setting: str) -> str:
    """The type of a user's expression over these columns, found without a scan."""
    if re.search(r"\(\s*(select|with)\b(?!.*\bunnest\b)", text, re.I | re.S):
        raise InputError(f"{setting} may read only the row's own columns. Join other tables in a view.")
    used = [column for column in columns if column.name.lower() in text.lower()]
    try:
        found = warehouse.describe(warehouse.sql("warehouse/expression", columns=used, expression=text))[-1]
    except (InputError, WarehouseError) as error:
        cure = "Write a name that has spaces between backticks."
        raise InputError(f"{setting} does not work. {error}\n{cure}") from None
    if found.repeated or found.fields:
        raise InputError(f"{setting} gives several values a row. Write an expression that gives one.")
    return found.type


def check_condition(warehouse: Warehouse, columns: Sequence[Column], text: str, setting: str) -> None:
    if (type := expression_type(warehouse, columns, text, setting)) != "BOOL":
        raise InputError(f"{setting} must be true or false, such as status = 'paid', and not a {type}.")


def losses(old: Mapping[str, int], new: Mapping[str, int]) -> list[str]:
    """What a source would lose over half of, given its counts before and after, each by what it counts."""
    return [
        f"would go from {count:,} {counted} to {new[counted]:,}"
        for counted, count in old.items()
        if count >= GUARDED_FROM and 2 * new.get(counted, count) < count
    ]


def split_key(config: Config, text: str) -> tuple[str | None, str]:
    """The key that a text such as `email:a@example.com` begins with, if any, and the rest."""
    prefix, colon, rest = text.partition(":")
    keys = {key.name.lower(): key.name for key in config.keys}
    key = keys.get(prefix.strip().lower()) if colon else None
    return key, rest if key else text


def means_key(named: Sequence[int | None], whole: Callable[[], Sequence[int | None]]) -> bool:
    """Whether a text is `key:value`, given the dictionary's integers for it as such and as a whole.

    A value may itself begin with a key's name and a colon, so the whole wins if only it is known.
    """
    return bool(named) and (any(named) or not any(whole()))
