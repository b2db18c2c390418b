"""A step yields batches of queries. It writes nothing itself: the IO manager calls `Step.write`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from idgraph_assets.errors import TooLarge
from idgraph_assets.steps.checks import Check
from idgraph_assets.steps.declarations import Declaration, annotate
from idgraph_assets.steps.run import Run, digest
from idgraph_assets.warehouse import Change, Drop, Replace, Write
from idgraph_assets.warehouse.writes import Query

Figures = Mapping[str, int | float | str]


@dataclass
class Batch:
    """What is written at once. A step's next batch is worked out only after this one has landed."""

    writes: Sequence[Write] = ()
    state: Mapping[str, Any] = field(default_factory=dict)
    """Recorded in the same transaction as the changes among `writes`."""
    figures: Figures = field(default_factory=dict)
    """For Dagster's metadata. Numbers add up over a step's batches."""
    is_last: bool = True
    """Only the last batch records the step's version."""


Batches = Generator[Batch]


@dataclass(frozen=True, kw_only=True)
class Step(ABC):
    tables: Sequence[Declaration]
    """What it writes. The first gives the step its name."""
    stage: str
    inputs: Callable[[Run], Any] = lambda run: None
    """All that the result depends on: config, `run.version(...)` of tables read, file times."""
    revision: int = 1
    """Raise it when a change to the step's SQL or Python changes what it writes."""
    deps: tuple[str, ...] = ()
    """The assets that it reads."""
    sources: tuple[str, ...] = ()
    """The config's tables that it is the first to read."""
    guard: Callable[[Run], None] = lambda run: None
    """Judges the step's input before the run's first write, and raises if that would do harm."""
    may_stop: Callable[[Run], bool] = lambda run: False
    """Whether it may stop the run once others have written, which must then be undone."""
    checks: tuple[Check, ...] = ()

    @property
    def name(self) -> str:
        return self.tables[0].name

    @property
    def assets(self) -> list[Declaration]:
        return [table for table in self.tables if table.is_asset]

    @abstractmethod
    def batches(self, run: Run) -> Batches: ...

    def version(self, run: Run) -> str:
        """The version that this step would write now. It is skipped while that is the stored one."""
        return digest(self.revision, self.inputs(run))

    def is_current(self, run: Run, version: str) -> bool:
        is_whole = all(table.is_optional or run.warehouse.is_whole(table.name) for table in self.tables)
        return is_whole and not run.full_refresh and run.version(self.name) == version

    def write(self, run: Run, version: str) -> Figures:
        """Write each batch, the last one together with the version."""
        figures: dict[str, Any] = {}
        batches, numbers = self.batches(run), count()
        batch = next(batches, None)
        while batch:
            try:
                self._save(run, batch, version if batch.is_last else digest(run.id, next(numbers)))
            except TooLarge as error:
                batch = batches.throw(error)  # the step may offer a smaller one
                continue
            figures |= {
                name: figures[name] + n if name in figures else n for name, n in batch.figures.items()
            }
            batch = next(batches, None)
        return figures

    def _save(self, run: Run, batch: Batch, version: str) -> None:
        warehouse, entry = run.warehouse, f"version:{self.name}"
        writes = [self._laid_out(write) for write in batch.writes]
        is_defined = any(write.name == self.name and isinstance(write, Replace | Query) for write in writes)
        has_changes = any(isinstance(write, Change) for write in writes)
        if is_defined and not (has_changes or batch.state or entry in warehouse.state):
            warehouse.write(writes, stamp=version)  # this spares BigQuery a transaction
        elif writes:
            warehouse.write(writes, {**batch.state, entry: version})
        else:
            warehouse.note({**batch.state, entry: version})  # if it is lost, the step only runs again
        warehouse.drop_scratch()
        written = {write.name for write in writes}
        annotate(run, (table for table in self.tables if table.name in written))

    def _laid_out(self, write: Write) -> Write:
        table = next((table for table in self.tables if table.name == write.name), None)
        if table and table.is_lasting:
            assert not isinstance(write, Replace | Drop), f"{table.name} cannot be rebuilt"
        if table and isinstance(write, Replace | Change):
            return replace(write, partition_by=table.partition_by, cluster_by=table.cluster_by)
        return write


@dataclass(frozen=True, kw_only=True)
class WholeStep(Step):
    """A step whose tables are not kept day by day."""

    build: Callable[[Run], Batch | Iterable[Batch]]

    def batches(self, run: Run) -> Batches:
        built = self.build(run)
        yield from [built] if isinstance(built, Batch) else built
