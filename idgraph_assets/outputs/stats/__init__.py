"""Key statistics, monitoring and findings. They are one step, so that they cost BigQuery one transaction."""

from collections.abc import Iterator

from idgraph_assets.config import Config
from idgraph_assets.identity.connections import commits
from idgraph_assets.identity.plan import is_switched_on, plan_of
from idgraph_assets.identity.tables import DICTIONARY, EVIDENCE, TOUCHED
from idgraph_assets.outputs.stats import findings, key_stats, monitoring, overlaps
from idgraph_assets.steps import Batch, Run, Step, WholeStep, digest
from idgraph_assets.steps.renames import carried_over


def steps(config: Config) -> list[Step]:
    ids = [id for id in config.ids if is_switched_on(config, id)]
    parts = {id.name: ["lookup", "outliers", *(["connections"] if id.attach else [])] for id in ids}
    deps = (DICTIONARY.name, EVIDENCE.name, *(f"{name}_{part}" for name in parts for part in parts[name]))
    tables = [*monitoring.TABLES, *(table for id in ids for table in key_stats.tables(id.name))]

    def build(run: Run) -> Iterator[Batch]:
        warehouse, last = run.warehouse, run.warehouse.state.get("stats", {})
        for id in (id for id in ids if id.renamed_from):
            moves = zip(key_stats.tables(id.renamed_from or ""), key_stats.tables(id.name), strict=True)
            yield from carried_over(run, {old.name: new.name for old, new in moves})
        plans = [plan for id in ids if (plan := plan_of(run, id.name)).is_committed]
        counted = digest([run.version(name) for name in deps], commits(run, *(plan.name for plan in plans)))
        day = run.started_at.date().isoformat()
        # `time` tells the runs apart, so two in one second must differ.
        time = max(int(run.started_at.timestamp()), last.get("time", 0) + 1)
        is_same = last.get("counted") == counted and all(warehouse.has(table.name) for table in tables)
        writes = []
        if not (is_same and last["day"] == day):
            yield from overlaps.kept_holdings(run)
            writes = monitoring.writes(run, plans)
        for plan in plans:
            writes += (
                key_stats.repeated(plan, last["time"], time) if is_same else key_stats.writes(plan, time)
            )
        found = {} if is_same else findings.state(run, plans)
        yield Batch(writes, {"stats": {"counted": counted, "day": day, "time": time}, **found})

    return [
        WholeStep(
            tables=[*tables, overlaps.HOLDINGS, TOUCHED],
            stage="stats",
            build=build,
            inputs=lambda run: run.id,
            deps=deps,
            checks=findings.checks(),
        )
    ]
