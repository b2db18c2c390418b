"""`idgraph report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from idgraph_assets.cli.options import DEFAULT_CONFIG, ConfigPath, Variables, load
from idgraph_assets.errors import InputError

if TYPE_CHECKING:
    from idgraph_assets.config import Config

DEFAULT_NAME = "idgraph-report.html"
DEFAULT_DAYS = 90


def report(
    config: ConfigPath = DEFAULT_CONFIG,
    var: Variables = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help=f"Default: {DEFAULT_NAME} beside the config."),
    ] = None,
    show_values: Annotated[
        bool, typer.Option("--show-values", help="Show identifiers and IDs, which are otherwise masked.")
    ] = False,
    days: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many of the latest GA4 days to read.")
    ] = DEFAULT_DAYS,
) -> None:
    """Write one HTML page on the graph's health."""
    write_report(load(config, var), output or config.parent / DEFAULT_NAME, show_values, days)


def write_report(config: Config, path: Path, show_values: bool = False, days: int = DEFAULT_DAYS) -> None:
    from idgraph_assets.audit.report import page
    from idgraph_assets.warehouse import connect

    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / DEFAULT_NAME}.")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} exists and is no HTML file, so it is left alone. Name another file.")
    with connect(config, read_only=True) as warehouse:
        if not warehouse.state:
            raise InputError(f"{warehouse.place} has no tables yet. Make them with `idgraph run`.")
        html = page(warehouse, show_values, days)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(html, encoding="utf-8")
    print(f"Report: {path}{' (it holds personal values)' if show_values else ''}")
