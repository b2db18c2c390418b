"""Keeps two runs from mixing their writes, with no lock that a killed run could leave behind.

Every write of the state raises its revision, and fails if another run raised it first. It also replaces the
row `writer`, because BigQuery lets transactions that only insert pass each other.

DDL cannot join a transaction. So DDL that the state will describe runs in one job with a claim, which puts
that job's ID in `writer`. A run that read the state before the claim fails at its next write, and one that
reads it later stops for as long as the job runs.
"""

import json
import secrets
import time
from typing import Any

from google.api_core.exceptions import Forbidden, NotFound

from idgraph_assets.warehouse.base import STATE_COLUMNS, STATE_TABLE, Warehouse
from idgraph_assets.warehouse.bigquery.catalog import REQUEST_SECONDS, Catalog
from idgraph_assets.warehouse.bigquery.client import OVERTAKEN, explained, plain_errors
from idgraph_assets.warehouse.bigquery.statements import statements
from idgraph_assets.warehouse.writes import Change

WRITER = "writer"
_LONGEST_QUERY_SECONDS = 6 * 3600


class Fence:
    def __init__(self, warehouse: Warehouse, catalog: Catalog) -> None:
        self.warehouse = warehouse
        self.catalog = catalog
        self.token = secrets.token_hex(16)
        self.revision = 0
        """The highest that this run has tried to write."""

    def writer_row(self, claim: dict[str, Any] | None = None) -> str:
        return self.warehouse.values(STATE_COLUMNS, [(WRITER, json.dumps(claim), 0)])

    def claim(self, job_id: str, seen: int) -> str:
        claim = {"job": job_id, "run": self.token, "at": int(time.time())}
        return self._statement([self.writer_row(claim)], "false", seen)

    def commit(self, change: Change, seen: int) -> str:
        return self._statement([str(change.insert), self.writer_row()], str(change.delete), seen)

    def respect(self, claim: dict[str, Any]) -> None:
        """Stop if the job behind another run's claim has not ended."""
        with plain_errors():
            try:
                job = self.catalog.client.get_job(
                    claim["job"], location=self.catalog.location, timeout=REQUEST_SECONDS
                )
                is_running = job.state != "DONE"
            except Forbidden, NotFound:  # another account's job
                is_running = time.time() < claim["at"] + _LONGEST_QUERY_SECONDS
        if is_running:
            raise explained(OVERTAKEN)

    def _statement(self, entries: list[str], replaced: str, seen: int) -> str:
        self.revision = max(self.revision, seen) + 1
        state = self.warehouse.table(STATE_TABLE)
        rows = statements().revised(entries, state, seen, self.revision, self.token, OVERTAKEN)
        condition = f"{replaced} or {self.warehouse.matching('name', [WRITER])}"
        return statements().replace_rows(state, condition, STATE_COLUMNS, rows)
