"""What the readers of all formats are given, and what they give back."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4
from zlib import error as ZlibError

from idgraph_assets.config.tables import FileSettings, suffix_of
from idgraph_assets.errors import DiskFull, InputError, is_disk_full
from idgraph_assets.sources.usage import Usage, Use
from idgraph_assets.warehouse import Column
from idgraph_assets.warehouse.templates import macros


@dataclass(frozen=True)
class Request:
    path: Path
    spool: Path
    """A folder for copies, which must last for as long as the query is used."""
    usage: Usage = field(default_factory=dict)
    settings: FileSettings = field(default_factory=FileSettings)
    default_uses: tuple[Use, ...] = ()
    """The uses of every column, beside those in `usage`."""
    is_overrides: bool = False
    """That file is typed by hand, so rows may stop early or be # comments, and it has no settings."""

    @property
    def is_zipped(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    @property
    def suffix(self) -> str:
        return suffix_of(self.path)

    def new_copy(self) -> Path:
        return self.spool / uuid4().hex

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        encoding = self.settings.encoding
        opener: Any = gzip.open if self.is_zipped else open
        try:
            with opener(self.path, "rt", encoding=encoding.replace("utf-8", "utf-8-sig"), newline="") as file:
                yield file
        except UnicodeError:
            setting = ", or set the table's `encoding` (for init, --encoding), such as cp1252 or utf-16" * (
                not self.is_overrides
            )
            raise InputError(
                f"{self.path} is not in the {encoding} encoding. Save it as UTF-8{setting}."
            ) from None
        except (OSError, EOFError, ZlibError) as error:
            if is_disk_full(error):
                raise DiskFull from None
            raise InputError(
                f"Cannot read {self.path}: {error}. Check that it is whole and readable."
            ) from None


@dataclass(frozen=True)
class RawFile:
    query: str
    """Its columns are column_1, column_2 ..."""
    columns: list[Column]
    """Named as in the file."""
    place: Callable[[int], str] = "row {}".format
    """Where a person finds the query's nth row."""
    is_typed: bool = False
    readings: dict[int, str] = field(default_factory=dict)
    """By number, for columns read as text to keep their digits: the reading that restores their type."""
    tidied: Callable[[], RawFile] | None = None
    """For a file that DuckDB's reader refuses: a copy that it accepts, or else an error that says why not."""
    has_local_numbers: bool = False
    """Whether numbers are as some country writes them, so that 1.234 may be a thousand and more."""
    sheet: str | None = None


def readers() -> Any:
    return macros("duckdb", "sources/local/readers")
