"""`idgraph init`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from idgraph_assets.cli.options import DEFAULT_CONFIG, ConfigPath, Variables
from idgraph_assets.errors import InputError

if TYPE_CHECKING:
    from idgraph_assets.onboarding import Draft

_ROLES = {
    "merged": "Merged into one person",
    "attached": "Attached to a person, as devices",
    "linked": "Linked, and never merged",
}


def init(
    more_tables: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="More tables.")
    ] = None,
    ga4: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="A folder of shards, one file, or project.analytics_123."),
    ] = None,
    tables: Annotated[
        list[Path] | None,
        typer.Option("--table", metavar="FILE", help="A CSV, TSV, Excel, Parquet or JSON lines file."),
    ] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The encoding of the tables.")] = "utf-8",
    config: ConfigPath = DEFAULT_CONFIG,
    var: Variables = None,
) -> None:
    """Look at your data, and write a config that runs as it is."""
    from idgraph_assets.config.fields import encoding_name
    from idgraph_assets.onboarding import draft

    paths = [*(tables or []), *(more_tables or [])]
    if config.exists() or config.is_symlink():
        raise InputError(f"{config} already exists, and is left alone. Move it, or name a new file with -c.")
    if not ga4 and not paths:
        raise InputError("Name the data to look at: --ga4 SOURCE, --table FILE, or both.")
    try:
        encoding = encoding_name(encoding)
    except ValueError as error:
        raise InputError(f"--encoding: {error}.") from None
    drafted = draft(config.absolute().parent, ga4, paths, encoding)
    config.parent.mkdir(parents=True, exist_ok=True)
    with config.open("x", encoding="utf-8") as file:
        file.write(drafted.text)
    _show(drafted)
    option = "" if config == DEFAULT_CONFIG else f" -c {shlex.quote(str(config))}"
    print(f"\nWrote {config}. Check the guesses in it, then:\n  idgraph run{option}")


def _show(drafted: Draft) -> None:
    from idgraph_assets.cli.display import console

    output = console()
    if export := drafted.export:
        span = f"{export.days[0]} to {export.days[-1]}"
        output.print(f"GA4 days: {len(export.days):,}, from {span}; {export.sampled_days} sampled\n")
    guesses = drafted.matching.guesses
    width = max((len(guess.sample.column) for guess in guesses), default=0)
    traits = {table.name: table.traits for table in drafted.tables if table.traits}
    for table in dict.fromkeys([*(guess.sample.table for guess in guesses), *traits]):
        output.print(table, style="bold")
        for guess in drafted.matching.of_table(table):
            output.print(f"  {guess.sample.column:{width}}  as {guess.key:12} ({guess.reason})")
        for trait, sample in traits.get(table, {}).items():
            output.print(f"  {sample.column:{width}}  as {trait:12} (describes the person)")
    output.print()
    for role, keys in drafted.roles.items():
        if keys:
            output.print(f"{_ROLES[role]}: {', '.join(keys)}")
    for note in drafted.matching.notes:
        output.print(f"Note: {note}")
