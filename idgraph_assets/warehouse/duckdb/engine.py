"""The warehouse as a DuckDB file. The file's lock admits one writer, and ends with the process."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from idgraph_assets.config import Config
from idgraph_assets.errors import DiskFull, WarehouseError, is_disk_full
from idgraph_assets.spool import clear_abandoned, spool
from idgraph_assets.warehouse.base import STATE_TABLE, Stamped, Warehouse
from idgraph_assets.warehouse.duckdb.connection import columns_of, local_connection
from idgraph_assets.warehouse.duckdb.dialect import duckdb_name, duckdb_text, to_duckdb
from idgraph_assets.warehouse.duckdb.interrupts import interrupted_by_signals
from idgraph_assets.warehouse.savepoint import Past
from idgraph_assets.warehouse.tables import Column, Table, TableInfo
from idgraph_assets.warehouse.templates import native
from idgraph_assets.warehouse.writes import (
    Change,
    Definition,
    Drop,
    Query,
    RenameColumn,
    Replace,
    TableFunction,
    View,
)

_MARK = "idgraph:"
"""It begins the last line of a comment, which holds the stamp."""
_CATALOG = "idgraph-file"  # no dataset can have this name, so none is mistaken for it
_LOCK_WAIT_SECONDS = 20
_TIDY_BYTES, _TIDY_WRITES = 100 << 20, 400
"""DuckDB merges the last runs' rows into full row groups, and compresses the same rows again each day as it
does. A file of this size leaves that to one in so many writes, which is about one daily run in fifteen."""
# DuckDB shows the text or the number that it could not read, which may be an identifier.
_SHOWN_VALUE = re.compile(r"""(?<!\w)(['"])(.*\1|.*)|(value )?\d{5,}""")


class DuckDBWarehouse(Warehouse):
    def __init__(self, config: Config, read_only: bool) -> None:
        super().__init__(config, read_only)
        self.path = config.warehouse.duckdb
        self._statements = self.macros("warehouse/duckdb")
        self._staged: set[str] = set()
        self._kinds: dict[str, str] = {}
        limit = config.warehouse.memory_limit
        self._is_resting = False
        self._connection = local_connection(
            preserve_insertion_order=False,
            temp_directory=str(self.spool if read_only else self._cleanup.enter_context(self._folder())),
            **({"memory_limit": f"{limit}B"} if limit else {}),
        )
        self._cleanup.callback(self._connection.close)
        self._cleanup.enter_context(interrupted_by_signals(self.connection))
        try:
            self._attach()
        except BaseException:
            self._cleanup.close()
            raise

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        if self._is_resting:
            self._is_resting = False
            self._attach()
        return self._connection

    def rest(self) -> None:
        self.release()
        self.drop_scratch()
        self._run("detach", duckdb_name(_CATALOG))
        self._is_resting = True

    @property
    def place(self) -> str:
        return f"{self.path}, schema {self.dataset}"

    def foreign_table(self, database: str, name: str) -> Table:
        return Table(name, database.rpartition(".")[2])

    def stream(self, query: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        with plain_errors():
            result = self.connection.execute(to_duckdb(query))

        def rows() -> Iterator[tuple[Any, ...]]:
            with plain_errors():
                while batch := result.fetchmany(10_000):
                    yield from batch

        return [column[0] for column in result.description], rows()

    def describe(self, query: str) -> list[Column]:
        with plain_errors():
            return columns_of(self.connection.sql(to_duckdb(query)))

    def columns(self, table: Table) -> list[Column] | None:
        try:
            return columns_of(self.connection.sql(self._statements.select_all(_name(table))))
        except duckdb.CatalogException:
            return None

    def info(self, table: Table) -> TableInfo | None:
        if self.columns(table) is None:
            return None
        [row] = self.rows(self.sql("warehouse/local/checksum", source=table))
        return TableInfo(table, f"{row['row_count']}:{row['checksum']}", row["row_count"])

    def list_tables(self, database: str) -> list[Table]:
        schema = database.rpartition(".")[2]
        return [Table(name, schema) for name in sorted(self._objects(schema))]

    def row_count(self, name: str) -> int | None:
        if not self._run("find_table", duckdb_text(self.dataset), duckdb_text(name)):
            return None
        return int(self._run("count_rows", self._own(name))[0][0])

    def purge(self) -> str:
        """DuckDB only marks rows as deleted, so the live ones are copied to a new file."""
        self.release()
        self.drop_scratch()
        path = self.path.resolve()
        with spool(path.parent) as folder:
            copy = folder / path.name
            self._run("copy_to", duckdb_name(_CATALOG), duckdb_text(str(copy)))
            shutil.copymode(path, copy)
            copy.replace(path)  # our lock keeps other programs out until the copy has taken its place
        self.rest()
        return "The DuckDB file was rewritten without the deleted rows. Backups still hold them."

    def annotate(self, name: str, description: str, columns: Mapping[str, str]) -> None:
        texts = {duckdb_name(column): duckdb_text(text) for column, text in columns.items()}
        comment = duckdb_text(f"{description}\n{_MARK}{self.stamps[name]}")
        with self._transaction():
            self._run("annotate", self._kinds[name], self._own(name), comment, texts)

    def other_datasets(self) -> list[str]:
        found = self._run("schemas_with", duckdb_text(STATE_TABLE))
        return sorted(name for (name,) in found if name.lower() != self.dataset.lower())

    def _folder(self) -> AbstractContextManager[Path]:
        """For what does not fit in memory. The temporary folder may itself be in memory."""
        parent = self.path.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned(parent)
        return spool(parent)

    def _attach(self) -> None:
        is_new = not self.path.exists()
        place = ":memory:" if is_new and self.read_only else str(self.path)
        attach = self._statements.attach(
            duckdb_text(place), duckdb_name(_CATALOG), self.read_only and not is_new
        )
        deadline = time.monotonic() + float(os.environ.get("IDGRAPH_LOCK_WAIT", _LOCK_WAIT_SECONDS))
        while True:
            try:
                self.connection.execute(attach)
                break
            except duckdb.Error as error:
                if not re.search("set lock|handle conflict|another process", str(error)):
                    raise WarehouseError(f"Cannot open {self.path}: {error}") from None
                if time.monotonic() > deadline:
                    holder = re.search(r"held in (.*?\(PID \d+\))", str(error))
                    raise WarehouseError(
                        f"{self.path} is locked: it is in use by "
                        f"{holder[1] if holder else 'another program'}. "
                        "Close that program or let its run end, then try again."
                    ) from None
                time.sleep(0.2)
        if not self.read_only:
            self._run("create_schema", duckdb_name(self.dataset))
            self._run("merge_row_groups", is_new or self.path.stat().st_size < _TIDY_BYTES)
        if self._run("find_schema", duckdb_text(self.dataset)):
            self._run("use", duckdb_name(_CATALOG, self.dataset))

    def _objects(self, schema: str) -> dict[str, tuple[str, str]]:
        """The kind and the comment of each name in a schema."""
        return {name: (kind, note or "") for name, kind, note in self._run("objects", duckdb_text(schema))}

    def _read_stamps(self) -> dict[str, str | None]:
        objects = self._objects(self.dataset)
        self._kinds = {name: kind for name, (kind, _) in objects.items()}
        notes = {name: note.rpartition("\n")[2] for name, (_, note) in objects.items()}
        return {
            name: note.removeprefix(_MARK) if note.startswith(_MARK) else None for name, note in notes.items()
        }

    def _write(
        self, before: list[Stamped], changes: list[Change], after: list[Stamped], revision: int | None
    ) -> None:
        if revision and revision % _TIDY_WRITES == 0:
            self._run("merge_row_groups", True)
        with self._transaction():
            for definition, stamp in before:
                self._define(definition, stamp)
            inserts = [change.insert and to_duckdb(change.insert) for change in changes]
            for change, insert in zip(changes, inserts, strict=True):
                if insert:
                    self._fit(change.name, insert)
            for change, insert in zip(changes, inserts, strict=True):
                if change.delete and self.has(change.name):
                    self._run("delete_rows", self._own(change.name), to_duckdb(change.delete))
                if insert:
                    self._run("insert_rows", self._own(change.name), insert)
            for definition, stamp in after:
                self._define(definition, stamp)

    def _past(self) -> Past:
        return _OpenSnapshot(self)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with plain_errors():
            self.connection.begin()
            try:
                yield
            except BaseException:
                self.connection.rollback()
                raise
            self.connection.commit()

    def _fit(self, name: str, query: str) -> None:
        stored = self.columns(self.table(name))
        if stored is None:
            self._kinds[name] = "table"
            self._run("create_empty", self._own(name), query)
            self._run("comment", "table", self._own(name), duckdb_text(_MARK))
            return
        names = {column.name.lower() for column in stored}
        relation = self.connection.sql(query)
        for column, type in zip(relation.columns, relation.types, strict=True):
            if column.lower() not in names:
                self._run("add_column", self._own(name), duckdb_name(column), type)

    def _define(self, write: Definition, stamp: str) -> None:
        target = self._own(write.name)
        if isinstance(write, RenameColumn):
            self._run("rename_column", target, duckdb_name(write.old), duckdb_name(write.new))
            return
        kind = {Replace: "table", View: "view", TableFunction: "macro table", Drop: "none"}[type(write)]
        old_kind = self._kinds[write.name] if self.has(write.name) else kind
        if old_kind not in (kind, "none"):
            self._run("drop", old_kind, target)
        self._kinds[write.name] = kind
        match write:
            case Drop():
                return
            case Replace():
                self._run("create", "table", target, to_duckdb(write.query))
            case View():
                self._run("create", "view", target, to_duckdb(write.query, own_dataset=self.dataset))
            case TableFunction():
                self._run("create_function", target, list(write.parameters), to_duckdb(write.query))
        self._run("comment", kind, target, duckdb_text(_MARK + stamp))

    def _create_scratch(self, name: str, query: str) -> Table:
        [(row_count,)] = self._run("create", "temp table", name, to_duckdb(query))
        return Table(name, row_count=row_count)

    def _stage(self, name: str, local_query: str) -> Table:
        self._run("create", "temp view", name, local_query)
        self._staged.add(name)
        return Table(name)

    def _drop_scratch(self, table: Table) -> None:
        self._run("drop", "view" if table.name in self._staged else "table", _name(table))

    def _own(self, name: str) -> str:
        return duckdb_name(self.dataset, name)

    def _run(self, statement: str, *arguments: Any) -> list[tuple[Any, ...]]:
        """Run a macro of sql/warehouse/duckdb.sql."""
        with plain_errors():
            return self.connection.execute(getattr(self._statements, statement)(*arguments)).fetchall()


class _OpenSnapshot:
    """A second connection, whose open transaction goes on seeing the tables as they were."""

    def __init__(self, warehouse: DuckDBWarehouse) -> None:
        self.warehouse, self.statements = warehouse, warehouse._statements
        self.connection = warehouse.connection.cursor()
        self.connection.execute(self.statements.use(duckdb_name(_CATALOG, warehouse.dataset)))
        self.connection.begin()
        self.connection.execute(
            self.statements.count_rows(STATE_TABLE)
        ).fetchall()  # the first read starts it
        self.has_copies = False

    def rows(self, name: str, condition: str) -> Table:
        copy = Table(f"past_{uuid4().hex}", "memory")
        self.has_copies = True
        with plain_errors():
            self.connection.execute(
                self.statements.copy_rows(_name(copy), duckdb_name(name), to_duckdb(condition))
            )
        self.warehouse._scratch.append(copy)
        return copy

    def query(self, name: str) -> Query | None:
        warehouse = self.warehouse
        for parameters, text in warehouse._run(
            "definition", duckdb_text(warehouse.dataset), duckdb_text(name)
        ):
            if parameters is None:
                return View(name, native(re.sub(r"(?s)^CREATE VIEW .*? AS |;\s*$", "", text)))
            return TableFunction(name, native(text), dict.fromkeys(parameters, ""))
        return None

    def close(self) -> None:
        if self.has_copies:
            self.connection.commit()
        self.connection.close()


def _name(table: Table) -> str:
    return duckdb_name(table.dataset, table.name)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        if is_disk_full(error):
            raise DiskFull from None
        message = str(error).split("\n\nLINE ")[0]
        if isinstance(error, duckdb.DataError | duckdb.InvalidInputException):
            message = _SHOWN_VALUE.sub("a value", message.splitlines()[0]).rstrip(". ")
            message += ". If an expression of yours reads it, use SAFE_CAST or the prefix SAFE."
        raise WarehouseError(f"DuckDB: {message}") from None
