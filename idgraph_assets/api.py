"""idgraph from Python. Heavy libraries are imported only by the function that needs them."""

from __future__ import annotations  # so that inspect.signature needs none of those libraries

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idgraph_assets.config import Config, load_config
from idgraph_assets.errors import InputError, nearest

__all__ = ["Match", "definitions", "load_config", "lookup", "read_table"]

if TYPE_CHECKING:
    import dagster
    import dagster_gcp
    import pandas

    from idgraph_assets.defs.alerts import AlertHook


@dataclass(frozen=True)
class Match:
    """An identifier, and its group under one of the config's IDs."""

    id_name: str
    canonical_id: str
    key: str
    value: str
    """Normalized."""


def definitions(
    config: Config | Path | str = "idgraph.yml",
    *,
    key_prefix: str | None = None,
    cron: str | None = None,
    automate: bool = False,
    on_alert: AlertHook | None = None,
    bigquery: dagster_gcp.BigQueryResource | None = None,
    upstream: Mapping[str, Sequence[Any]] | None = None,
) -> dagster.Definitions:
    """A config's assets, job, schedule, sensors and resources, ready for `Definitions.merge`.

    `key_prefix` keeps them apart from those of another config. `cron` is the schedule's, and `automate` turns
    it and the shard sensor on. `on_alert` is called for each run that does not succeed. `bigquery` gives the
    client for runs and sensors. `upstream` names, for a table of the config, the assets that deliver it.
    """
    from idgraph_assets import pipeline
    from idgraph_assets.defs.build import DAILY_CRON, build_definitions
    from idgraph_assets.defs.layout import Layout

    if key_prefix is not None and not re.fullmatch(r"\w+", key_prefix, re.ASCII):
        raise InputError(f"The key_prefix '{key_prefix}' names assets: use letters, digits and _.")
    config = _loaded(config)
    for name in sorted({*(upstream or ())} - {*config.table_names}):
        raise InputError(
            f"upstream: '{name}' is no table in this config. {nearest(name, config.table_names)}"
        )
    layout = Layout(config, pipeline.steps(config), key_prefix, bigquery, upstream or {})
    return build_definitions(layout, cron or DAILY_CRON, automate, on_alert)


def lookup(config: Config | Path | str, value: str | int, *, key: str | None = None) -> list[Match]:
    """The IDs of a value as typed, under `key` or else under every key that an ID merges by."""
    from idgraph_assets.audit.typed import normalized
    from idgraph_assets.warehouse import connect

    config = _loaded(config)
    merged = list(dict.fromkeys(name for id in config.ids for name in config.merged_keys(id)))
    if key is not None and key not in merged:
        raise InputError(f"No ID merges by a key called '{key}'. {nearest(key, merged)}")
    if not merged:
        return []
    with connect(config, read_only=True) as warehouse:
        ids = [id.name for id in config.ids if warehouse.has(f"{id.name}_lookup")]
        if not ids:
            raise InputError(f"{warehouse.place} has no IDs yet. Make them with `idgraph run`.")
        candidates = normalized(warehouse, str(value), [key] if key else merged)
        wanted = {each.key: each.value for each in candidates if each.value is not None}
        found = warehouse.rows(warehouse.sql("audit/lookup", ids=ids, wanted=wanted)) if wanted else []
    return [Match(row["id_name"], row["canonical_id"], row["key_name"], row["id"]) for row in found]


def read_table(
    config: Config | Path | str, name: str, *, columns: Sequence[str] = (), limit: int | None = None
) -> pandas.DataFrame:
    """An output table, or some of its columns and rows."""
    from idgraph_assets.warehouse import connect
    from idgraph_assets.warehouse.frames import read_frame

    with connect(_loaded(config), read_only=True) as warehouse:
        return read_frame(warehouse, name, columns, limit)


def _loaded(config: Config | Path | str) -> Config:
    return config if isinstance(config, Config) else load_config(config)
