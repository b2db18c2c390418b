"""Finds the identifiers that are shared too widely to be one person's."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from idgraph_assets import suppression
from idgraph_assets.config.keys import Anomalies
from idgraph_assets.identity.names import FEW, Names, compare, stand_ins
from idgraph_assets.identity.plan import Plan
from idgraph_assets.identity.touched import by_identifier
from idgraph_assets.steps import Batch
from idgraph_assets.warehouse import Table

ANY_KEY = 0
DEGREE_COLUMNS = dict.fromkeys(["int_id", "key_type", "toward_type", "degree"], "INT64")
OUTLIER_COLUMNS = {
    "key_name": "STRING",
    "id": "STRING",
    "degree": "INT64",
    "z_score": "FLOAT64",
    "reason": "STRING",
    "toward_key": "STRING",
    "loses": "STRING",
    "int_id": "INT64",
}
CUTOFF_COLUMNS = {
    "key_type": "INT64",
    "toward_type": "INT64",
    "cutoff": "INT64",
    "min_degree": "INT64",
    "max_degree": "INT64",
    "mean": "FLOAT64",
    "deviation": "FLOAT64",
    "is_one_the_norm": "BOOL",
}

Histograms = dict[tuple[int, int], dict[int | None, int]]
"""For each pair of keys, the identifiers by degree. Only degrees above 1 are listed; None counts all."""


@dataclass(frozen=True)
class Survey:
    nodes: Table | str
    """The ID's identifiers, with their times and sources."""
    outliers: Table
    stand_ins: Table | None
    identifiers_by_key: dict[str, int]
    among: str | None = None
    """A relation of the only identifiers that were looked at, since no other can have changed."""


def lone_identifiers(plan: Plan, among: str | None) -> Survey:
    """For an ID such as a cookie's, whose identifiers never share a row."""
    query = plan.sql("anomalies/nodes", among=among)
    nodes = plan.run.warehouse.scratch(query) if among else f"({query})"
    return Survey(nodes, plan.run.warehouse.no_rows(OUTLIER_COLUMNS), None, {}, among)


def counts(plan: Plan) -> Iterator[Batch]:
    """The nodes and degrees, where they are kept."""
    run, nodes = plan.run, plan.table("nodes")

    def degrees(among: Table | None) -> str:
        warehouse = run.warehouse
        some = among and warehouse.scratch(warehouse.select_all(nodes, warehouse.matching("int_id", among)))
        return plan.sql("anomalies/degrees", nodes=some or nodes)

    if plan.is_surveyed:
        yield from by_identifier(run, nodes.name, lambda among: plan.sql("anomalies/nodes", among=among))
    if plan.has_pairs:
        yield from by_identifier(run, plan.table("degrees").name, degrees)


def survey(plan: Plan, has_counts: bool) -> Survey:
    warehouse = plan.run.warehouse
    nodes = plan.table("nodes") if has_counts else plan.scratch("anomalies/nodes", among=None)
    degrees = warehouse.no_rows(DEGREE_COLUMNS)
    if plan.has_pairs:
        degrees = plan.table("degrees") if has_counts else plan.scratch("anomalies/degrees", nodes=nodes)
    histograms: Histograms = defaultdict(dict)
    for row in warehouse.rows(plan.sql("anomalies/histograms", nodes=nodes, degrees=degrees)):
        histograms[row["key_type"], row["toward_type"]][row["degree"]] = row["identifiers"]

    compared = compare(plan, nodes)
    outliers = _outliers(plan, nodes, degrees, list(_cutoffs(plan, histograms)), compared)
    warehouse.drop_scratch(degrees)
    totals = {name: histograms[number, ANY_KEY].get(None, 0) for name, number in plan.merged.items()}
    return Survey(nodes, outliers, stand_ins(plan, compared, outliers), totals)


def _outliers(
    plan: Plan, nodes: Table, degrees: Table, cutoffs: list[tuple[float, ...]], compared: Names | None
) -> Table:
    warehouse, held_hubs = plan.run.warehouse, suppression.held_hubs(plan.run, plan.name)
    if not (cutoffs or held_hubs or plan.inherits or plan.rules or (compared and compared.people)):
        return warehouse.no_rows(OUTLIER_COLUMNS)
    outliers = plan.scratch(
        "anomalies/outliers",
        nodes=nodes,
        degrees=degrees,
        cutoffs=warehouse.values(CUTOFF_COLUMNS, cutoffs),
        held_hubs=held_hubs,
        names=compared,
        few=FEW,
    )
    config = plan.run.config
    made = {key: n for key, n in plan.keys.items() if set(config.key(key).parts) & plan.keys.keys()}
    if made and outliers.row_count:
        return plan.scratch("anomalies/with_made_outliers", outliers=outliers, made=made)
    return outliers


def _cutoffs(plan: Plan, histograms: Histograms) -> Iterator[tuple[float, ...]]:
    """A row of CUTOFF_COLUMNS for each pair of keys that may have an outlier."""
    names = {number: name for name, number in plan.keys.items()}
    for (key, toward), counts in sorted(histograms.items()):
        limits = plan.run.config.anomalies_of(names[key])
        histogram = {degree: count for degree, count in counts.items() if degree}
        histogram[1] = counts.get(None, 0) - sum(histogram.values())
        # The value in question does not count against the norm, or a small table would have none.
        is_one_the_norm = (
            _must_be_few(plan, names[key], names.get(toward)) and 2 * histogram[1] + 1 >= counts[None]
        )
        lowest = min(limits.min_degree, limits.max_degree, FEW if is_one_the_norm else math.inf)
        if limits.enabled and max(histogram) > lowest:
            mean, deviation = log_moments(histogram)
            is_toward_devices = names[key] in plan.merged and names[toward] in plan.attached
            limit = limits.max_degree if is_toward_devices else cutoff(limits, mean, deviation)
            yield key, toward, limit, limits.min_degree, limits.max_degree, mean, deviation, is_one_the_norm


def _must_be_few(plan: Plan, key: str, toward: str | None) -> bool:
    """Whether a value needs names to join many values of the other key. A household's need none."""
    config, trusted = plan.run.config, list(plan.merged)
    is_household = not plan.id.names_must_agree and (plan.sees_names or bool(config.key(key).parts))
    is_allowed_many = config.anomalies_of(key).min_degree > Anomalies().min_degree
    if is_household or is_allowed_many or key not in plan.contacts or toward in config.device_keys:
        return False
    return toward in trusted[: trusted.index(key)]


def log_moments(histogram: dict[int, int]) -> tuple[float, float]:
    """The mean and the standard deviation of log degree."""
    total = sum(histogram.values())
    mean = math.fsum(count * math.log(degree) for degree, count in histogram.items()) / total
    squares = math.fsum(count * (math.log(degree) - mean) ** 2 for degree, count in histogram.items())
    return mean, math.sqrt(squares / total)


def cutoff(limits: Anomalies, mean: float, deviation: float) -> int:
    """The highest degree that is no outlier."""
    log_limit = mean + limits.z_score * deviation
    if deviation < 1e-9 or log_limit > math.log(limits.max_degree):
        return limits.max_degree
    # The margin keeps a z-score of exactly the limit from being rounded over it.
    return min(limits.max_degree, max(limits.min_degree, math.floor(math.exp(log_limit) + 1e-9)))
