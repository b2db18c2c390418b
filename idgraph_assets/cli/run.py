"""`idgraph run`."""

import time
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from idgraph_assets.cli.options import DEFAULT_CONFIG, ConfigPath, Variables, load
from idgraph_assets.errors import InputError

if TYPE_CHECKING:
    from idgraph_assets.config import Config
    from idgraph_assets.defs.summary import Summary


def _day_option(help: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d", "%Y%m%d"], metavar="YYYY-MM-DD", help=help)


def run(
    config: ConfigPath = DEFAULT_CONFIG,
    var: Variables = None,
    start: Annotated[datetime | None, _day_option("The first GA4 day to process.")] = None,
    end: Annotated[datetime | None, _day_option("The last GA4 day to process.")] = None,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild every table. Persistent IDs stay as they are.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the days and steps with work, and write nothing.")
    ] = False,
    accept_changes: Annotated[
        bool, typer.Option("--accept-changes", help="Go on where a guard would stop the run.")
    ] = False,
) -> None:
    """Process what is new or changed."""
    first, last = start.date() if start else date.min, end.date() if end else date.max
    if first > last:
        raise InputError(f"--start {first} is after --end {last}. Swap them.")
    options: dict[str, Any] = {"full_refresh": full_refresh, "accept_changes": accept_changes}
    options |= {"start": first, "end": last}
    if dry_run:
        from idgraph_assets.cli.dry_run import show_forecast

        show_forecast(load(config, var), **options)
    else:
        run_pipeline(load(config, var), **options)


def run_pipeline(config: Config, show_summary: bool = True, **options: Any) -> Summary:
    """Run with a progress display. `options` are those of `Run`; a failure is raised."""
    from idgraph_assets.cli import display

    began = time.monotonic()
    with display.progress() as progress:
        from idgraph_assets.defs.launch import materialize

        summary = materialize(config, progress, **options)
    display.warnings(summary.warnings)
    if show_summary:
        display.summary(config.name, summary, time.monotonic() - began)
    return summary
