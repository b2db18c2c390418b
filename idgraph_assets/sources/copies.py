"""Copies files into the warehouse. A file is read whole, and judged, before the run's first write."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idgraph_assets import suppression
from idgraph_assets.config import Config, SourceTable
from idgraph_assets.identifiers import override_slots
from idgraph_assets.sources import census
from idgraph_assets.sources.located import Located
from idgraph_assets.sources.places import copy_name, file_of, file_version, stored_table
from idgraph_assets.sources.usage import usage_of
from idgraph_assets.steps import Batch, Declaration, OnForget, Run, Step, WholeStep
from idgraph_assets.warehouse import Replace

if TYPE_CHECKING:
    from idgraph_assets.sources.files import TypedFile

OVERRIDES_TABLE = "source_overrides"


def steps(config: Config) -> list[Step]:
    copies = [_Copy(path, table) for table in config.tables if (path := file_of(config, table))]
    if config.overrides:
        copies.append(_Copy(config.overrides, None))
    return [copy.step for copy in copies]


class _Copy:
    """The file of a table or, with no table, of the overrides."""

    def __init__(self, path: Path, table: SourceTable | None) -> None:
        self.path, self.table = path, table
        self.name = copy_name(table) if table else OVERRIDES_TABLE
        declared = Declaration(
            self.name,
            f"A copy of {path.name}: one row per row of the file.",
            OnForget.REBUILD,
            {"*": "As in the file."},
            key_columns=table.identifier_columns if table else (),
            is_public=False,
        )
        self.step = WholeStep(
            tables=[declared],
            stage="sources",
            build=self._build,
            inputs=self._inputs,
            sources=(table.name,) if table else (),
            guard=self._guard,
        )

    def read(self, run: Run) -> TypedFile:
        return run.once(f"sources.file:{self.name}", lambda: self._read(run))

    def _content(self, run: Run) -> str:
        return run.once(f"sources.version:{self.path}", lambda: file_version(self.path))

    def _inputs(self, run: Run) -> Any:
        if self.table is None:
            return self._content(run), [key.name for key in run.config.keys], suppression.version(run)
        return (
            self._content(run),
            self.table.file_settings,
            usage_of(run.config, self.table),
            suppression.version(run),
        )

    def _guard(self, run: Run) -> None:
        if not self.step.is_current(run, self.step.version(run)):
            self.read(run)
        if table := self.table:
            census.guard(
                run, table, (self._content(run), table.file_settings), lambda: self._count(run, table)
            )

    def _count(self, run: Run, table: SourceTable) -> census.Counts:
        located = replace(self._located(run, table), table="file_rows")
        row = self.read(run).ask(run.warehouse.spool, "sources/census", **census.query_values(located))
        return census.counts_of(located, row)

    def _located(self, run: Run, table: SourceTable) -> Located:
        return Located(run, table, self.name, self.read(run).columns, is_file=True)

    def _read(self, run: Run) -> TypedFile:
        # These import DuckDB, which a BigQuery run with no changed file never needs.
        from idgraph_assets.sources.files import Request, read_table
        from idgraph_assets.sources.overrides import read_overrides

        if (table := self.table) is None:
            return read_overrides(run.config, self.path, run.warehouse.spool)
        usage = usage_of(run.config, table)
        file = read_table(Request(self.path, run.warehouse.spool, usage, table.file_settings))
        Located(run, table, stored_table(run, table), file.columns, is_file=True).check()
        run.warnings += file.warnings
        return file

    def _build(self, run: Run) -> Batch:
        file, table = self.read(run), self.table
        names = [column.name for column in file.columns]
        query = run.warehouse.sql("sources/copy", staged=run.warehouse.stage(file.query), names=names)
        if suppression.revision(run):
            query = run.warehouse.select_all(
                self._located(run, table).without_erased(f"({query})")
                if table
                else suppression.without_erased(
                    run, f"({query})", override_slots(run.config), file.columns, True
                )
            )
        counted = {f"rows:{self.name}": file.row_count} if suppression.revision(run) else {}
        return Batch([Replace(self.name, query)], counted, figures={"rows_in_file": file.row_count})
