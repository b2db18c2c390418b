"""Value types that several sections of the config share."""

import codecs
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from pydantic_core import PydanticCustomError

from idgraph_assets.errors import nearest

Place = tuple[str | int, ...]
"""The keys and positions that lead to a value in the file."""
Problems = Iterator[tuple[Place, str]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        """Refuse unknown keys with a suggestion, and read a key left empty as absent."""
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data:
            if key not in known:
                context = {"key": key, "hint": nearest(key, known)}
                raise PydanticCustomError("unknown_key", "unknown key '{key}'. {hint}", context)
        return {key: value for key, value in data.items() if value is not None}


def _sql_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,127}", name):
        raise ValueError(f"'{name}' names a table or column: use a letter, then letters, digits and _")
    return name


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path.cwd()) / path.expanduser()


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ValueError(f"'{name}' is no time zone: use a name such as Europe/Amsterdam") from None
    return name


def encoding_name(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"'{name}' is no encoding: use a name such as utf-8, utf-16 or cp1252") from None
    return codecs.lookup(name).name.removesuffix("-sig")


def _re2_pattern(pattern: str) -> str:
    import duckdb  # both engines use RE2, which accepts less than Python's re

    try:
        with duckdb.connect() as connection:
            connection.execute("select regexp_matches('', ?)", [pattern])
    except duckdb.Error as error:
        raise ValueError(f"not an RE2 regular expression: {str(error).splitlines()[0]}") from None
    return pattern


def _day(value: Any) -> date:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError(f"'{value}' is no date: write it like 2026-01-31") from None


def _separator(text: str) -> str:
    text = "\t" if text in ("tab", "\\t") else text
    if len(text) != 1 or text in '"\r\n':
        raise ValueError("this takes one character, such as ';', or the word tab")
    return text


def matching(pattern: str, cure: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' will not do: {cure}")
        return text

    return AfterValidator(check)


def one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Name = Annotated[str, AfterValidator(_sql_name)]
Names = Annotated[list[str], BeforeValidator(one_or_many, json_schema_input_type=list[str] | str)]
Day = Annotated[date, BeforeValidator(_day)]
Separator = Annotated[str, AfterValidator(_separator)]
LocalPath = Annotated[Path, AfterValidator(_beside_config)]
TimeZone = Annotated[str, AfterValidator(_time_zone)]
Encoding = Annotated[str, AfterValidator(encoding_name)]
Pattern = Annotated[str, AfterValidator(_re2_pattern)]
