"""Excel workbooks. Cells become the text that they show, and are then read like those of a CSV file."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl

from idgraph_assets.errors import InputError, nearest
from idgraph_assets.sources.files.delimited import from_rows
from idgraph_assets.sources.files.header import HEAD_ROWS, Header, Record, find_header, is_blank
from idgraph_assets.sources.files.raw import RawFile, Request
from idgraph_assets.sources.names import loosely


def open_workbook(request: Request) -> RawFile:
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and other parts that we do not read
            request.path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook,
        ):
            sheet, header = _choose_sheet(request, workbook.worksheets)
            rows = [(at, cells) for at, cells in _records(sheet) if at > header.line and not is_blank(cells)]
    except BadZipFile, KeyError, OSError, ParseError, ValueError:
        raise InputError(
            f"{request.path} is not a readable Excel workbook. Save it again as .xlsx, without a password."
        ) from None
    width = max(len(cells) for _, cells in [(0, header.cells), *rows])
    titles, *padded = (cells + [""] * (width - len(cells)) for _, cells in [(0, header.cells), *rows])
    lines = [line for line, _ in rows]
    return replace(
        from_rows(request, titles, padded),
        place=lambda number: f"sheet '{sheet.title}', row {lines[number - 1]}",
        sheet=sheet.title,
    )


def _choose_sheet(request: Request, sheets: list[Any]) -> tuple[Any, Header]:
    """The sheet that the config names, or else the one that has the wanted columns."""
    if name := request.settings.sheet:
        titles = [sheet.title for sheet in sheets]
        sheets = [sheet for sheet in sheets if loosely(sheet.title) == loosely(name)]
        if not sheets:
            raise InputError(f"{request.path} has no sheet '{name}'. {nearest(name, titles)}")
    found = [
        (sheet, header)
        for sheet in sheets
        if name or sheet.sheet_state == "visible"
        if (header := find_header(list(islice(_records(sheet), HEAD_ROWS)), request.usage))
    ]
    if not found:
        raise InputError(f"{request.path} is empty. Export it again: even a table with no rows has a header.")
    required = sum("optional" not in uses for uses in request.usage.values())
    complete = [f"'{sheet.title}'" for sheet, header in found if header.hits >= required > 0]
    if len(complete) > 1:
        cure = "Keep one." if request.is_overrides else "Name one with the table's `sheet`."
        raise InputError(f"{request.path} has the table's columns in sheets {' and '.join(complete)}. {cure}")
    return max(found, key=lambda choice: (choice[1].hits, len(choice[1].cells) > 1))


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield line, [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return str(value.date() if value.time() == time() else value)
        case int() | float() if value % 1 == 0 and (isinstance(value, int) or abs(value) < 2**53):
            # A format such as 00000 is how a spreadsheet shows leading zeros.
            width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
            return str(int(value)).zfill(width)
        case float():
            return f"{value:.15g}"
    return str(value)
