"""Runs each job exactly once, within the run's budget."""

import random
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import cast
from uuid import uuid4

from google.api_core.exceptions import Conflict, NotFound
from google.api_core.retry import Retry, if_exception_type
from google.cloud import bigquery
from pydantic import ByteSize

from idgraph_assets.errors import OverBudget
from idgraph_assets.warehouse.bigquery.catalog import REQUEST_SECONDS, Catalog
from idgraph_assets.warehouse.bigquery.client import explained, plain_errors

MINIMUM_BILLED = 10 * 2**20
"""For each table that a query reads."""
FIRST_RETRY_SECONDS = 1.0
_ATTEMPTS = 7
_TRANSIENT = re.compile("(job)?(rateLimitExceeded|backendError|internalError)|tableUnavailable", re.I)


class Jobs:
    def __init__(self, catalog: Catalog, budget: int) -> None:
        self.catalog = catalog
        self.client = catalog.client
        self.budget = budget
        self.bytes_billed = 0
        self.step = ""
        self.parameters: dict[str, str] = {}
        self.last_ended_at: datetime | None = None
        """By the service's clock."""

    def dry_run(self, statement: str) -> bigquery.QueryJob:
        """Free of charge: BigQuery checks the statement, and tells its columns and its bytes."""
        with plain_errors():
            return self._submit(statement, None, dry_run=True, use_query_cache=False)

    def estimate(self, statement: str) -> int:
        return billable(self.dry_run(statement))

    def run(self, statement: str | Callable[[str], str], estimate: int) -> bigquery.QueryJob:
        """`statement` may be a function of the job's ID. Running it again after it failed must be safe."""
        remaining = self.budget - self.bytes_billed
        if estimate and estimate > remaining:
            raise self._over_budget(estimate)

        def submit(job_id: str) -> bigquery.QueryJob:
            text = statement if isinstance(statement, str) else statement(job_id)
            # Zero would mean no limit.
            return self._submit(text, job_id, maximum_bytes_billed=max(self.budget - self.bytes_billed, 1))

        return self._until_done(submit)

    def load(
        self, parquet: Path, table: bigquery.TableReference, schema: Sequence[bigquery.SchemaField]
    ) -> None:
        options = bigquery.ParquetOptions()
        options.enable_list_inference = True  # or each array arrives wrapped in list.element records
        config = bigquery.LoadJobConfig(
            source_format="PARQUET",
            parquet_options=options,
            schema=schema,
            column_name_character_map="STRICT",  # allows spaces and accents, and renames nothing
            create_disposition="CREATE_NEVER",
            write_disposition="WRITE_EMPTY",
            labels=self._labels,
        )

        @bigquery.DEFAULT_RETRY
        def submit(job_id: str) -> bigquery.LoadJob:
            with parquet.open("rb") as file:
                return self.client.load_table_from_file(
                    file, table, job_id=job_id, location=self.catalog.location, job_config=config
                )

        self._until_done(submit)

    @property
    def _labels(self) -> dict[str, str]:
        labels = {"idgraph": self.catalog.dataset, "idgraph_step": self.step}
        return {name: re.sub(r"[^a-z0-9_-]", "_", text.lower())[:63] for name, text in labels.items() if text}

    def _submit(self, statement: str, job_id: str | None, **settings: object) -> bigquery.QueryJob:
        config = bigquery.QueryJobConfig(labels=self._labels, **settings)
        config.query_parameters = [
            bigquery.ScalarQueryParameter(name, "STRING", value)
            for name, value in self.parameters.items()
            if f"@{name}" in statement
        ]
        if self.catalog.own_dataset:
            config.default_dataset = self.catalog.path
        return self.client.query(
            statement, config, job_id, location=self.catalog.location, job_retry=None, timeout=REQUEST_SECONDS
        )

    def _until_done[Job: (bigquery.QueryJob, bigquery.LoadJob)](self, submit: Callable[[str], Job]) -> Job:
        """A job gets a new ID, and so a second chance to write, only once it is known to have failed."""
        for attempt in range(1, _ATTEMPTS + 1):
            job = self._once(submit, f"idgraph_{uuid4().hex}")
            self.bytes_billed += getattr(job, "total_bytes_billed", None) or 0
            self.last_ended_at = job.ended
            if not job.error_result:
                return job
            reason, message = job.error_result.get("reason", ""), job.error_result.get("message", "")
            if attempt == _ATTEMPTS or not _TRANSIENT.fullmatch(reason):
                break
            time.sleep(FIRST_RETRY_SECONDS * 2 ** (attempt - 1) * random.uniform(1, 1.5))
        if reason == "bytesBilledLimitExceeded" or "exceeded limit for bytes billed" in message:
            needed = re.search(r"(\d+) or higher", message)
            raise self._over_budget(int(needed[1]) if needed else self.budget - self.bytes_billed)
        raise explained(message)

    def _once[Job: (bigquery.QueryJob, bigquery.LoadJob)](
        self, submit: Callable[[str], Job], job_id: str
    ) -> Job:
        location = self.catalog.location
        with plain_errors():
            try:
                try:
                    job = submit(job_id)
                except Conflict:  # an earlier request did arrive, and its answer was lost
                    find = Retry(if_exception_type(NotFound), timeout=60)(self.client.get_job)
                    job = cast(Job, find(job_id, location=location))
                pause = 0.1
                while job.state != "DONE":
                    time.sleep(pause)
                    pause = min(pause * 1.3, 2)
                    job.reload(timeout=REQUEST_SECONDS)
            except BaseException:
                with suppress(Exception):
                    self.client.cancel_job(job_id, location=location, retry=Retry(timeout=5), timeout=5)
                raise
        return job

    def _over_budget(self, estimate: int) -> OverBudget:
        needed, billed, budget = (
            ByteSize(size).human_readable(decimal=True) for size in (estimate, self.bytes_billed, self.budget)
        )
        return OverBudget(
            f"The next statement{f' of {self.step}' if self.step else ''} would bill about {needed}, and "
            f"this run has used {billed} of its {budget}. Finished steps and days are kept: run again to go "
            "on, or raise warehouse.bigquery.max_bytes_per_run."
        )


def billable(dry_run: bigquery.QueryJob) -> int:
    """The most that it can cost: one table may hold all the bytes, and each other bill the minimum."""
    processed, others = dry_run.total_bytes_processed or 0, max(len(dry_run.referenced_tables) - 1, 0)
    return processed and max(processed, MINIMUM_BILLED) + others * MINIMUM_BILLED
