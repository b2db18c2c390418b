"""The whole pipeline through the BigQuery engine: the same tables as DuckDB, at a bounded cost."""

import os
import shutil
from datetime import date
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from idgraph_assets.errors import WarehouseError
from idgraph_assets.ga4.tables import STORED_EVENTS
from idgraph_assets.identity.tables import UNDATED
from idgraph_assets.warehouse import templates
from idgraph_assets_tests.cli.terminal import start
from idgraph_assets_tests.googlesql import reach, real_project, renderings
from idgraph_assets_tests.googlesql.scenarios import ONE_DAY, SCENARIOS
from idgraph_assets_tests.googlesql.shop import TwinShop
from idgraph_assets_tests.googlesql.twins import PROJECT, assert_same_tables, emulated, on_bigquery

pytestmark = [pytest.mark.googlesql, pytest.mark.xdist_group("scenarios")]

NEW_DAY = date(2026, 1, 8)
CONTACTS = """
tables:
  - {table: contacts, path: contacts.csv, key_columns: [{column: id, key: id}, {column: email, key: email}]}
canonical_ids: [{name: person_id, merge_by_keys: [id, email]}]
"""


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A scenario's statements by run, and the SQL that it reached and rendered. It is played once."""

    @cache
    def play(name):
        with emulated() as emulator, reach.reached() as reached, renderings.recorded() as texts:
            shop = TwinShop(tmp_path_factory.mktemp(name), "shop", emulator.statements)
            SCENARIOS[name](shop)
        assert not [job["status"] for job in emulator.jobs.values() if "errorResult" in job["status"]]
        return shop.runs, reached, texts

    return play


@pytest.fixture
def demo_runs(played):
    return played("demo")[0]


@pytest.fixture
def contacts(project, emulator):
    project.csv(
        "contacts.csv", "id,email", [[1, "A@example.com"], [2, "a@example.com"], [3, "b@example.com"]]
    )
    return project.configure(CONTACTS)


def shards_read(statements):
    reads = [read for statement in statements for read in statement.reads if ".shop_ga4." in read.table]
    return [
        suffix[-8:] for read in reads for suffix in (read.partitions if "*" in read.table else [read.table])
    ]


def event_days_read(statements):
    reads = [read for statement in statements for read in statement.reads]
    return {day for read in reads if read.table.endswith(STORED_EVENTS) for day in read.partitions or ()}


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_table_equals_duckdbs(played, name):
    runs, *_ = played(name)  # each run of a scenario compares the engines
    assert any(runs.values())


def test_every_sql_file_and_macro_runs_on_bigquery(played):
    reached = set().union(*(played(name)[1] for name in SCENARIOS))
    assert sorted(reach.everything() - reached) == [], "extend googlesql/scenarios.py to reach these"
    if folder := os.environ.get("IDGRAPH_RENDERED_SQL"):  # for `make lint-sql`
        renderings.save(Path(folder), [played(name)[2] for name in SCENARIOS])


def test_sql_that_only_duckdb_accepts_fails(contacts, tmp_path, monkeypatch, request):
    folder = shutil.copytree(templates.SQL_FOLDER, tmp_path / "sql")
    macros = folder / "macros/values.sql"
    macros.write_text(macros.read_text().replace("lower(", "lcase("))
    monkeypatch.setattr(templates, "SQL_FOLDER", folder)
    templates.environment.cache_clear()
    request.addfinalizer(templates.environment.cache_clear)
    contacts.run()
    with pytest.raises(WarehouseError, match="lcase"):
        on_bigquery(contacts).run()


def test_a_daily_run_reads_only_the_new_shard_and_no_old_events(demo_runs):
    assert set(shards_read(demo_runs["daily"])) == {f"{NEW_DAY:%Y%m%d}"}
    assert event_days_read(demo_runs["daily"]) <= {NEW_DAY}


def test_a_backfill_reads_all_its_shards_in_each_statement(demo_runs):
    per_statement = [len(set(shards_read([statement]))) for statement in demo_runs["backfill"]]
    assert [count for count in per_statement if count] == [3, 3, 3]


@pytest.mark.parametrize("source", ONE_DAY)
def test_a_query_for_one_day_reads_one_day(demo_runs, source):
    assert event_days_read(demo_runs[source]) == {date(2026, 1, 6)}


def test_a_daily_run_keeps_to_its_statements(demo_runs):
    statements = demo_runs["daily"]
    # Everything that the IDs compute before they commit: the anomaly filter, components and the checks.
    components = [
        statement
        for statement in statements
        if (statement.step or "").endswith("_lookup") and statement.type.endswith("SELECT")
    ]
    assert len([statement for statement in statements if not statement.type.endswith("_TRANSACTION")]) <= 102
    assert len(statements) <= 132
    assert 0 < len(components) <= 30


def test_only_the_ids_of_devices_and_the_stats_read_lone_cookies(demo_runs):
    readers = {
        (statement.step, "a table's" if day == UNDATED else "GA4's")
        for statement in demo_runs["daily"]
        for read in statement.reads
        if read.table.endswith("id_evidence")
        for day in read.partitions - {None}
    }
    expected = product(["device_id_lookup", "table_monitoring"], ["GA4's", "a table's"])
    assert readers == {*expected, ("id_dictionary", "a table's")}  # it replaces a changed table's rows


def test_a_daily_run_keeps_to_its_bytes(demo_runs):
    reads = [read for statement in demo_runs["daily"] for read in statement.reads]
    assert sum(read.bytes for read in reads if not read.table.endswith("idgraph_state")) <= 200_000


def test_a_longer_history_adds_a_bounded_number_of_bytes_for_each_stored_event(demo_runs):
    short, long = demo_runs["bills"]
    assert 0 < long.per_stored_event(short).total() <= 490


def test_an_upgrade_gives_the_evidence_its_partitions(played):
    reads = [read for statement in played("upgrade")[0]["upgraded"] for read in statement.reads]
    assert [read for read in reads if read.table.endswith("id_evidence")][-1].partitions is not None


def test_a_run_with_nothing_new_reads_only_the_state_and_its_statistics(demo_runs):
    tables = {read.table for statement in demo_runs["nothing new"] for read in statement.reads}
    assert {name.rpartition(".")[2] for name in tables if not name.endswith("_key_stats")} == {
        "idgraph_state"
    }


def test_the_command_runs_on_bigquery_with_labelled_jobs(contacts, emulator):
    twin = on_bigquery(contacts)
    with start("run", "-c", twin.config_path) as process:
        output, _ = process.communicate()
    assert process.returncode == 0, output
    contacts.run()
    assert_same_tables(contacts, twin)
    assert "source_contacts" in {statement.step for statement in emulator.statements}
    assert twin.value("select bytes_billed from run_log") > 0


def test_the_check_for_a_real_project_cleans_up_after_a_failure(emulator):
    def failing(shop):
        shop.duckdb.configure()
        shop.publish("crm", "cards", "select 1 as number")
        assert [path for path in emulator.store.tables if path.endswith("_crm.cards")]
        raise AssertionError("the tables differ")

    with pytest.raises(AssertionError, match="the tables differ"):
        real_project.play(failing, PROJECT, "EU")
    assert not emulator.store.datasets
