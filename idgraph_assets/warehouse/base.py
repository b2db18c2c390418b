"""What every engine offers, and the rules of writing that they share."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, Self

from idgraph_assets.config import Config
from idgraph_assets.errors import InputError, TooLarge, WarehouseError, nearest
from idgraph_assets.spool import spool
from idgraph_assets.warehouse.engines import engine_of
from idgraph_assets.warehouse.savepoint import Past, Savepoint
from idgraph_assets.warehouse.tables import Column, NoRows, Table, TableInfo
from idgraph_assets.warehouse.templates import literal, macros, render
from idgraph_assets.warehouse.writes import Change, Definition, Drop, Query, RenameColumn, Write

FORMAT_VERSION = 2
TABLES_PER_QUERY = 100
STATE_TABLE = "idgraph_state"
STATE_COLUMNS = {"name": "STRING", "value": "STRING", "revision": "INT64"}

Stamped = tuple[Definition, str]
Row = dict[str, Any]


class Warehouse(ABC):
    project: str | None = None
    bytes_billed: int = 0

    def __init__(self, config: Config, read_only: bool) -> None:
        self.config = config
        self.engine = engine_of(config)
        self.dataset = config.dataset
        self.read_only = read_only
        self.bare: set[str] = set()
        """What has been made anew, and so has no descriptions."""
        self._scratch: list[Table] = []
        self._numbers = count(1)
        self._cleanup = ExitStack()
        self._notes: dict[str, Any] = {}
        self._savepoint: Savepoint | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            self.release()
            self.drop_scratch()

    # Building queries

    def table(self, name: str) -> Table:
        """One of our own tables."""
        return Table(name, self.dataset, self.project)

    def foreign_table(self, database: str, name: str) -> Table:
        """A user's table; `database` is `dataset` or `project.dataset`."""
        project, _, dataset = database.rpartition(".")
        return Table(name, dataset, project or self.project)

    def sql(self, template: str, /, **values: Any) -> str:
        """Render sql/<template>.sql. In it, `table('name')` is one of our own tables."""
        return render(self.engine.name, template, table=self.table, parameter=self.parameter, **values)

    def parameter(self, text: str) -> str:
        """An identifier's value as part of a query, in a form that no log of queries keeps."""
        return literal(text)

    def readable(self, table: Table) -> Table | str:
        """A user's table as a relation that a query may read whole."""
        return table

    def macros(self, template: str) -> Any:
        """The macros of sql/<template>.sql, which give pieces of a query."""
        return macros(self.engine.name, template)

    def values(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> str:
        """A query that returns a few rows made in Python. `columns` gives names and GoogleSQL types."""
        return self.sql("warehouse/values", columns=columns, rows=list(rows))

    def select_all(self, table: Table | str, condition: str | None = None) -> str:
        return self.sql("warehouse/select_all", source=table, condition=condition)

    def union(self, parts: Sequence[Table | str]) -> str:
        """A query for the rows of tables, or of queries in brackets, that have the same columns."""
        return self.sql("warehouse/union_all", parts=parts)

    def matching(self, column: str, values: Table | Iterable[Any]) -> str:
        """The condition that a column holds one of these values, or one of that table's."""
        if isinstance(values, Table):
            return self.sql("warehouse/in_table", column=column, source=values)
        return self.sql("warehouse/in_values", column=column, values=sorted(values))

    # Reading

    @abstractmethod
    def stream(self, query: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """A GoogleSQL query's column names and rows. A table named without a dataset is one of ours."""

    def rows(self, query: str) -> list[Row]:
        names, rows = self.stream(query)
        return [dict(zip(names, row, strict=True)) for row in rows]

    @abstractmethod
    def describe(self, query: str) -> list[Column]:
        """A query's columns, without running it."""

    @abstractmethod
    def columns(self, table: Table) -> list[Column] | None:
        """None if there is no such table."""

    @abstractmethod
    def info(self, table: Table) -> TableInfo | None:
        """None if there is no such table."""

    @abstractmethod
    def list_tables(self, database: str) -> list[Table]:
        """Those of a user's dataset, by name."""

    def infos(self, tables: Iterable[Table]) -> list[TableInfo]:
        return [info for info in map(self.info, tables) if info]

    @abstractmethod
    def row_count(self, name: str) -> int | None:
        """The rows in one of our tables, from metadata. None for a view."""

    def estimate(self, query: str) -> int | None:
        """The bytes that a query would be billed for, on an engine that bills."""
        return None

    def label_jobs(self, step: str) -> None:  # noqa: B027
        """Name the step that the next statements belong to, on an engine that bills."""

    def rest(self) -> None:  # noqa: B027
        """Let other programs at the tables until our next statement, on an engine that locks them."""

    @property
    @abstractmethod
    def place(self) -> str:
        """Where the tables are, for a person to read."""

    # Scratch tables

    def scratch(self, query: str) -> Table:
        """Keep a query's rows, and their count, until the end of the step."""
        self._scratch.append(self._create_scratch(self._scratch_name(), query))
        return self._scratch[-1]

    def stage(self, local_query: str) -> Table:
        """Offer what a query in DuckDB's dialect reads from local files as a scratch table.

        On DuckDB the files are read anew by each query on the table.
        """
        self._scratch.append(self._stage(self._scratch_name(), local_query))
        return self._scratch[-1]

    def unlogged(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> Table:
        """Rows made in Python as a scratch table. As literals they would stay in BigQuery's job history."""
        from idgraph_assets.warehouse.duckdb.dialect import duckdb_path

        lines = [json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows]
        path = self.spool / f"{self._scratch_name()}.jsonl"
        path.write_text("".join(lines))
        query = render("duckdb", "warehouse/local/json_lines", path=duckdb_path(path), columns=columns)
        return replace(self.stage(query), row_count=len(lines))

    def no_rows(self, columns: Mapping[str, str]) -> Table:
        """An empty scratch table that costs no statement."""
        return NoRows(self.values(columns, []))

    def combine(self, parts: Sequence[Table]) -> Table:
        """Scratch tables with the same columns as one, which replaces them."""
        while len(parts) > 1:
            first, rest = parts[:TABLES_PER_QUERY], parts[TABLES_PER_QUERY:]
            parts = [*rest, self.scratch(self.union(first))]
            self.drop_scratch(*first)
        return parts[0]

    def _scratch_name(self) -> str:
        """Where scratch tables are private to the connection, their names repeat, and so do the queries."""
        return f"_scratch_{next(self._numbers) if self.engine.is_local else secrets.token_hex(8)}"

    def drop_scratch(self, *tables: Table | str) -> None:
        """Drop those of these tables that are scratch tables, or all of them."""
        for table in [table for table in self._scratch if table in tables or not tables]:
            self._scratch.remove(table)
            self._drop_scratch(table)

    @cached_property
    def spool(self) -> Path:
        """A private local folder that lasts until the warehouse closes."""
        return self._cleanup.enter_context(spool())

    # Writing

    @cached_property
    def stamps(self) -> dict[str, str | None]:
        """Every name in our dataset, with the stamp we left on it; None marks what we did not create."""
        return self._read_stamps()

    def has(self, name: str) -> bool:
        return self.stamps.get(name) is not None

    def no_such_table(self, name: str) -> str:
        ours = [other for other in self.stamps if self.has(other) and other != name]
        cure = nearest(name, ours) if ours else "Make the tables with `idgraph run`."
        return f"There is no table '{name}' in {self.place}. {cure}"

    @cached_property
    def state(self) -> dict[str, Any]:
        """What earlier writes recorded, by name. Read it; change it only through `write`."""
        rows = self.rows(self.select_all(self.table(STATE_TABLE))) if self.has(STATE_TABLE) else []
        self._revision: int = max((row["revision"] for row in rows), default=0)
        state = {row["name"]: json.loads(row["value"]) for row in rows if row["value"] != "null"}
        if state.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise WarehouseError(f"{self.place} was written by a newer idgraph. Upgrade idgraph to open it.")
        return state

    def is_whole(self, name: str) -> bool:
        """Whether it exists and, for a view that was written after a transaction, is that transaction's."""
        return self.has(name) and self.state.get(f"view:{name}") in (None, self.stamps[name])

    def note(self, entries: Mapping[str, Any]) -> None:
        """Add to the state at no statement: the entries go with the next transaction, or with `flush`."""
        self._notes |= self._news(entries)
        self._apply(self._notes)

    def flush(self) -> None:
        if self._notes:
            self.write([], self._notes)

    def write(self, writes: Sequence[Write], state: Mapping[str, Any] | None = None, stamp: str = "") -> None:
        """Make the tables, then apply all changes and `state` in one transaction, then views and drops.

        So a view is never ahead of its rows. A definition carries `stamp` in its metadata. With `state`, a
        view's stamp is a hash of it and goes into the transaction too: a view that is behind then shows.
        An entry of `state` that is None is removed.
        """
        changes = [write for write in writes if isinstance(write, Change)]
        stamps = {write.name: stamp for write in writes}
        revision, is_checked = None, bool(state and writes)
        if state:
            views = {write.name: _hash(write) for write in writes if isinstance(write, Query)}
            stamps |= views
            state = {**state, **{f"view:{name}": hashed for name, hashed in views.items()}}
            writes = [w for w in writes if w.name not in views or self.stamps.get(w.name) != views[w.name]]
            state = self._notes | self._news(state)
        if state or is_checked:  # writes that leave the state as it is must still pass the revision check
            state = {"format_version": self.state.get("format_version", FORMAT_VERSION), **(state or {})}
            revision = self._revision
            rows = [
                (name, json.dumps(value), revision + 1) for name, value in state.items() if value is not None
            ]
            changes.append(
                Change(STATE_TABLE, self.values(STATE_COLUMNS, rows), self.matching("name", state))
            )
        self._refuse_foreign([write.name for write in [*writes, *changes]])
        self._refuse_respelled([change.name for change in changes])
        if self._savepoint and not self._savepoint.watch(writes):
            self.release()
        defined = [(write, stamps[write.name]) for write in writes if not isinstance(write, Change)]
        after = [pair for pair in defined if isinstance(pair[0], Query | Drop)]
        try:
            self._write([pair for pair in defined if pair not in after], changes, after, revision)
        except TooLarge:
            raise
        except BaseException:
            for cached in ("stamps", "state"):  # the transaction may have landed
                vars(self).pop(cached, None)
            self._notes = {}
            raise
        for write in [*changes, *writes]:
            if not (isinstance(write, Change) and self.has(write.name)):
                self.bare.add(write.name)
            if isinstance(write, Drop):
                self.stamps.pop(write.name, None)
            elif not isinstance(write, Change | RenameColumn):
                self.stamps[write.name] = stamps[write.name]
            elif isinstance(write, Change) and write.insert:
                self.stamps.setdefault(write.name, "")
        if state:
            self._apply(state)
            self._notes = {}
            self._revision += 1

    @abstractmethod
    def annotate(self, name: str, description: str, columns: Mapping[str, str]) -> None:
        """Describe one of our tables or views, and these of its columns."""

    def _news(self, entries: Mapping[str, Any]) -> dict[str, Any]:
        plain = json.loads(json.dumps(entries))
        return {name: value for name, value in plain.items() if value != self.state.get(name)}

    def _apply(self, entries: Mapping[str, Any]) -> None:
        self.state.update(entries)
        for name in [name for name, value in entries.items() if value is None]:
            del self.state[name]

    # Undoing

    def savepoint(self) -> None:
        """From here until `release`, writes can be undone. Call it before `note`."""
        self.release()
        self._savepoint = Savepoint(self, self._past())

    def roll_back(self) -> None:
        """Put every table, view and state entry back as it was at the savepoint, if there is one."""
        savepoint, self._savepoint = self._savepoint, None
        if savepoint:
            savepoint.roll_back()

    def release(self) -> None:
        savepoint, self._savepoint = self._savepoint, None
        if savepoint:
            savepoint.past.close()

    # Erasing

    @abstractmethod
    def purge(self) -> str:
        """Be rid of the bytes of deleted rows as far as the engine allows, and say what is left."""

    def other_datasets(self) -> list[str]:
        """Those beside ours that idgraph has written, where the engine can tell."""
        return []

    def _refuse_foreign(self, names: list[str]) -> None:
        foreign = {name.lower() for name, stamp in self.stamps.items() if stamp is None}
        for name in names:
            if name.lower() in foreign:
                raise InputError(
                    f"{self.dataset}.{name} exists and idgraph did not create it, so it is left alone. "
                    "Rename it, or choose another warehouse.dataset."
                )

    def _refuse_respelled(self, names: list[str]) -> None:
        """DuckDB would add the rows to the old table; BigQuery would start one without its history."""
        spellings = {name.lower(): name for name in self.stamps}
        for name in names:
            if name not in self.stamps and (old := spellings.get(name.lower())):
                raise InputError(
                    f"{name} differs from the stored table {old} only in letter case. Restore the earlier "
                    "spelling in the config, or choose a name that differs in more than case."
                )

    # What an engine provides

    @abstractmethod
    def _write(
        self, before: list[Stamped], changes: list[Change], after: list[Stamped], revision: int | None
    ) -> None:
        """Apply `before`, fit the tables to `changes`, apply those as one transaction, then `after`.

        If `revision` is given, the transaction fails unless it is still the state table's highest:
        another run has then written since this one read.
        """

    @abstractmethod
    def _past(self) -> Past: ...

    @abstractmethod
    def _read_stamps(self) -> dict[str, str | None]: ...

    @abstractmethod
    def _create_scratch(self, name: str, query: str) -> Table: ...

    @abstractmethod
    def _stage(self, name: str, local_query: str) -> Table: ...

    @abstractmethod
    def _drop_scratch(self, table: Table) -> None: ...


def _hash(view: Query) -> str:
    return sha256(repr(view).encode()).hexdigest()[:20]
