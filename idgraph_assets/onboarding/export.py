"""A look at a GA4 export: its dates, and the values of a few of its days."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import mean
from typing import Any

from idgraph_assets.config import GA4_TABLE, Config
from idgraph_assets.errors import InputError
from idgraph_assets.ga4.listing import Part, file_parts, of_best_kind, one_copy, table_parts
from idgraph_assets.ga4.reading import count_rows, raw_events
from idgraph_assets.ga4.schema import REQUIRED, export_columns
from idgraph_assets.ga4.tables import settings
from idgraph_assets.onboarding.samples import Sample, Witness
from idgraph_assets.steps import Day, Run
from idgraph_assets.warehouse import connect

MAX_SHARDS = 7
STANDARD_PATHS = ("user_pseudo_id", "user_id", "ecommerce.transaction_id")
_READ = export_columns(*REQUIRED, "event_params", "user_properties", "user_pseudo_id", "user_id", "ecommerce")
_DATASET = re.compile(r"[a-z][a-z0-9.:-]*[.:](?!(?:parquet|pq|avro|\w*json\w*|gz|csv|zip)$)\w+|analytics_\d+")
_MAX_DEVICES_PER_VALUE = 5


@dataclass(frozen=True)
class Export:
    path: Path | None
    dataset: str | None
    project: str | None
    """The project to run in, where the dataset's own will do."""
    days: list[date]
    has_all_days: bool
    sampled_days: int
    samples: dict[str, Sample]


def look_at_export(source: str, spool: Path) -> Export:
    path: Path | None = Path(source).expanduser().absolute()
    dataset = project = None
    warehouse: dict[str, Any] = {"duckdb": spool / "none.duckdb"}
    if path and not path.exists():
        if not _DATASET.fullmatch(source):
            raise InputError(f"There is no {source}. Give --ga4 a folder, a file or project.analytics_123.")
        path, dataset = None, re.sub(r":(\w+)$", r".\1", source)
        project = dataset.rpartition(".")[0].replace("bigquery-public-data", "") or None
        warehouse = {"bigquery": {"project": project}}
    properties = [{"name": "web", "path": path, "dataset": dataset}]
    config = Config.model_validate(
        {"name": "init", "warehouse": warehouse, "ga4": {"properties": properties}}
    )
    [property] = settings(config).properties
    with connect(config, read_only=True) as opened:
        run = Run(config, opened)
        parts = table_parts(opened, property) if dataset else file_parts(property)
        by_day, has_all_days = _by_day(run, parts)
        if not by_day:
            raise InputError(f"There are no GA4 events in {source}. Shards are named like events_20260131.")
        chosen = {
            Day(property.name, day): one_copy(of_best_kind(by_day[day])) for day in _spread(sorted(by_day))
        }
        if path:
            count_rows(run, [part for parts in chosen.values() for part in parts])  # names a damaged file
        query = opened.sql(
            "onboarding/event_values", source=raw_events(run, chosen, _READ), paths=STANDARD_PATHS
        )
        samples = _samples(opened.rows(query))
    return Export(path, dataset, project, sorted(by_day), has_all_days, len(chosen), samples)


def _by_day(run: Run, parts: list[Part]) -> tuple[dict[date, list[Part]], bool]:
    """Files whose names give no day are opened only where there are no shards."""
    by_day = defaultdict(list)
    undated = [part for part in parts if not part.date]
    for part in parts:
        if part.date:
            by_day[part.date].append(part)
    if by_day:
        return by_day, not undated
    for part, days in count_rows(run, _spread(undated)).items():
        for day in days:
            by_day[day].append(part)
    return by_day, len(undated) <= MAX_SHARDS


def _spread[T](items: list[T]) -> list[T]:
    """At most MAX_SHARDS, evenly from the first to the last."""
    positions = {round(step * (len(items) - 1) / (MAX_SHARDS - 1)) for step in range(MAX_SHARDS)}
    return [item for position, item in enumerate(items) if position in positions]


def _samples(rows: list[dict[str, Any]]) -> dict[str, Sample]:
    """Without params whose values are on many devices, as the shop's own email is."""
    devices: dict[str, dict[str, int]] = defaultdict(dict, {path: {} for path in STANDARD_PATHS})
    for row in sorted(rows, key=lambda row: row["path"]):
        devices[row["path"]][row["value"].strip()] = row["devices"]
    samples = {
        path: Sample(GA4_TABLE, path, dict.fromkeys(values, Witness())) for path, values in devices.items()
    }
    return {
        path: sample
        for path, sample in samples.items()
        if path in STANDARD_PATHS
        or (
            len(sample.values) > path.startswith("event_param.")
            and mean(devices[path][value] for value in sample.values) <= _MAX_DEVICES_PER_VALUE
        )
    }
