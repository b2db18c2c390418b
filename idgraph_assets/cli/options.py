"""The options that every command takes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from idgraph_assets.errors import InputError

if TYPE_CHECKING:
    from idgraph_assets.config import Config

DEFAULT_CONFIG = Path("idgraph.yml")
ConfigPath = Annotated[
    Path, typer.Option("--config", "-c", envvar="IDGRAPH_CONFIG", metavar="FILE", help="The config.")
]
Variables = Annotated[
    list[str] | None, typer.Option("--var", metavar="NAME=VALUE", help="Fills ${NAME} in the config.")
]


def load(path: Path, variables: list[str] | None) -> Config:
    from idgraph_assets.config import load_config

    return load_config(path, named_values(variables))


def named_values(variables: list[str] | None) -> dict[str, str]:
    pairs = [variable.partition("=") for variable in variables or []]
    if not all(name and sign for name, sign, _ in pairs):
        raise InputError("--var takes NAME=VALUE, as in --var REGION=eu.")
    return {name: value for name, _, value in pairs}
