"""Stories that are played on both engines. Between them they must reach every file and macro in sql/.

To cover a new feature, extend one, or add a function of a `TwinShop`. `shop.run` compares every table, and
`shop.agree` any other answer.
"""

import re
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

from idgraph_assets import api
from idgraph_assets.audit.report.attention import attention
from idgraph_assets.audit.report.figures import gather
from idgraph_assets.demo import TINY_SHOP
from idgraph_assets.identity import safeguards
from idgraph_assets.steps import Run
from idgraph_assets.warehouse import connect
from idgraph_assets.warehouse.bigquery.jobs import Jobs
from idgraph_assets.warehouse.duckdb import local_connection
from idgraph_assets.warehouse.templates import macros
from idgraph_assets_tests.bad_days.shop import stopped
from idgraph_assets_tests.faults import Crash
from idgraph_assets_tests.forget.shop import PEOPLE, traces, visit
from idgraph_assets_tests.formats import released
from idgraph_assets_tests.ga4.export import event, write
from idgraph_assets_tests.googlesql.bills import Bill, one_more_day
from idgraph_assets_tests.googlesql.every_feature import next_day, with_every_feature
from idgraph_assets_tests.googlesql.shop import command
from idgraph_assets_tests.googlesql.twins import assert_same_tables, comparable
from idgraph_assets_tests.project import Project

SCENARIOS = {}
ONE_DAY = {
    "enriched": "enriched_ga4_events where event_date = '2026-01-06'",
    "function": "events(date '2026-01-06', date '2026-01-06')",
}
_NEW_ROWS = {
    "contacts": "C1000001,Person 0,person0@example.com,,Utrecht,2026-01-08 12:00:00",
    "orders": "T1,C1000001,,9.95,2026-01-08 12:00:00",
    "cookie_consent": "1135830269.1767580822,opt_out,2026-01-08 12:00:00",
}
_BAD_DAY = """
ga4:
  properties: [{name: web, path: web}]
  key_columns: [{column: user_id, key: customer_id}, {column: event_param.buyer, key: customer_id}]
tables:
  - {table: crm, path: crm.csv, key_columns: [{column: id, key: customer_id}, {column: email, key: email}]}
persistent_ids: [{name: person_id, merge_by_keys: [customer_id, email]}]
master_tables:
  - name: people
    persistent_id: person_id
    attributes:
      - {name: points, aggregate: sum, source_columns: [{table: ga4_events, column: event_param.points}]}
"""
_NAMES = r"""
keys:
  - {name: account, normalize: [uuid, ga_cookie]}
  - {name: email, invalid_regexp: "@shop"}
  - {name: phone, normalize: phone, country_code: 44}
  - {name: name_phone, parts: [given_name, phone]}
  - {name: home, parts: [family_name, address, postcode, birth_date]}
tables:
  - table: people
    path: people.csv
    where: id != 'deleted'
    keep_history: true
    trait_columns:
      {given_name: first, full_name: name, address: [number, street], postcode: zip, birth_date: born}
    key_columns:
      - {column: id, key: account, split: ";"}
      - {expression: "replace(email, '(at)', '@')", key: email}
      - {column: phone, key: phone}
persistent_ids: [{name: person_id, merge_by_keys: [account, email, name_phone, home], link_keys: phone}]
"""
_QUESTIONS = [
    ["person0@example.com"],
    ["chain0@example.com", "K2"],
    ["H0", "H1"],
    ["A2", "shared@example.com", "--id", "account_id"],
]


def scenario(play):
    SCENARIOS[play.__name__] = play
    return play


@scenario
def demo(shop):
    """The demo's config: a backfill, one more day, nothing new, the ways to read, a longer history."""
    shop.generate(days=3)
    shop.run("backfill", views=False)
    shop.generate(days=4)
    for name, row in _NEW_ROWS.items():
        with (shop.duckdb.folder / f"crm/{name}.csv").open("a") as file:
            print(row, file=file)
    shop.run("daily", as_command=True)
    assert shop.bigquery.value("select count(*) from person_id_changes where change = 'merged'")
    shop.record("nothing new", shop.bigquery.run)

    for name, source in ONE_DAY.items():
        query = f"select event_id from {source} order by event_id"
        shop.record(name, partial(shop.agree, lambda project, query=query: command(project, "query", query)))
    shop.record("lookup", partial(shop.agree, lambda each: api.lookup(each.config, " Person0@example.com")))
    assert not [statement for statement in shop.runs["lookup"] if "@example.com" in statement.text]
    shop.agree(lambda project: sorted(api.read_table(project.config, "customers")["person_id"]))
    shop.agree(
        lambda project: command(project, "export", "person3@example.com", "--whole-group").count("event_id")
    )
    shop.agree(_revenue)
    with connect(shop.bigquery.config, read_only=True) as warehouse:
        assert attention(Run(warehouse.config, warehouse)) == []
    shop.runs["bills"] = [Bill.of(shop, "daily"), one_more_day(shop, TINY_SHOP, days=9)]
    command(Project(shop.duckdb.folder / "new"), "init", "--ga4", shop.export)


@scenario
def every_feature(shop):
    """A first run; an erasure, whose run meets the person in a day that merges, splits and removes."""
    project = with_every_feature(shop)
    shop.run("first", views=False)

    next_day(shop)
    shop.publish_shards()
    for engine in shop.projects:
        command(engine, "forget", "person1@example.org", "--whole-group", "--yes")
    assert_same_tables(project, shop.bigquery)
    assert traces(project, [r"person1@example\.org", "C1000001", r"Person (1|One)\b"]) == []
    changes = {change for (change,) in project.tuples("select change from person_id_changes")}
    assert {"merged", "split", "removed"} <= changes

    retired = project.value("select min(old_id) from person_id_changes where change = 'merged'")
    for values in [[retired], *_QUESTIONS]:
        shop.agree(partial(_explained, values))
    shop.agree(_report)


@scenario
def changing_export(shop):
    """A param changes its type after one shard has expired, and another is restated under a new schema."""
    project, ga4 = shop.duckdb, {"properties": [{"name": "web", "path": "ga4"}]}
    shop.generate(days=2, people=3)
    project.config_path = project.folder / "events_only.yml"
    project.configure(ga4=ga4)
    shop.run("first")

    shard = project.folder / "ga4/events_20260106.parquet"
    with local_connection() as local:
        restated = "* exclude (geo) replace (null::int as items, null::int as device, 7 as stream_id)"
        local.read_parquet(str(shard)).project(restated).limit(9).write_parquet(f"{shard}.new")
    Path(f"{shard}.new").replace(shard)
    shop.expire("events_20260105")
    project.configure(ga4={**ga4, "column_types": {"event_params": {"ga_session_number": "STRING"}}})
    shop.run("restated", accept_changes=True, full_refresh=True)


@scenario
def changing_config(shop):
    """Contested groups that inherit; then a view becomes a table, and an attribute changes its type."""
    project = shop.duckdb
    rows = [["A", "a@example.com", "1", 5], ["B", "b@example.com", "2", 6], ["", "a@example.com", "3", 7]]
    project.csv(
        "people.csv",
        "id,email,phone,score",
        [*rows, ["", "b@example.com", "3", 8], ["", "c@example.com", "3", 9]],
    )
    columns = [{"column": name, "key": name} for name in ("id", "email", "phone")]
    ids = [
        {"name": "mailbox", "merge_by_keys": ["email"]},
        {
            "name": "person",
            "merge_by_canonical_ids": ["mailbox"],
            "merge_by_keys": ["id", "phone"],
            "do_not_merge_key": "id",
        },
    ]
    for name, enrich, kind in [("first", "view", {"aggregate": "sum"}), ("changed", "table", {})]:
        attribute = {"name": "score", "source_columns": [{"table": "people"}], **kind}
        project.configure(
            tables=[{"table": "people", "path": "people.csv", "key_columns": columns, "enrich": enrich}],
            canonical_ids=ids,
            master_tables=[{"name": "persons", "canonical_id": "person", "attributes": [attribute]}],
        )
        shop.run(name)
    shop.agree(_combined)


@scenario
def names(shop):
    """A couple, a nickname, a slip and an office; then a recycled email, and one of the couple is erased."""
    project, home = shop.duckdb, "home@example.com"
    rows = [
        ["A", "Zoë", "Zoë van Dijk", home, "", "12", "North Street", "02134", "Jan 31st, 1980"],
        ["B;C", "", "Voss, Robert", "home(at)example.com", "+44 0161 496 0001"],
        ["D", "Bob", "", "old@example.com", "0161 496 0001"],
        ["E", "Robret", "", home],
        ["'F", "Z.", "Z. van Dijk", "till@shop.example", "", "12", "N St", "2134", "31/01/1980"],
        *([f"office {name}", name, "", "", "0161 496 0002"] for name in ("Ann", "Ben", "Cleo", "Dirk")),
        ["deleted", "Finn", "", home],
    ]
    header = "id,first,name,email,phone,number,street,zip,born,card,is_deleted"
    content, expressions = yaml.safe_load(_NAMES), macros("bigquery", "onboarding/expressions")
    [table] = content["tables"]
    table["where"] += f" and {expressions.is_live('is_deleted')}"
    table["key_columns"].append({"expression": expressions.renumbered("card", "K"), "key": "account"})
    project.configure(**content).csv("people.csv", header, [[*row, *[""] * 11][:11] for row in rows])
    shop.run("first")
    ids = shop.bigquery.ids()
    assert ids["A"] == ids["F"] != ids["B"] == ids["C"] == ids["D"] == ids["E"]
    shop.record("explain", partial(shop.agree, lambda each: command(each, "explain", "--json", home, "A")))
    assert not [statement for statement in shop.runs["explain"] if home in statement.text]

    rows[2][3], rows[5][3] = "", "old@example.com"
    project.csv("people.csv", header, [[*row, *[""] * 11][:11] for row in rows])
    for each in shop.projects:
        command(each, "forget", "A", "--whole-group", "--yes")
    assert_same_tables(project, shop.bigquery, views=False)
    assert traces(project, ["zo[eë]", "dijk"]) == []


@scenario
def erasure(shop):
    """Someone wrongly merged, who shares a hub and a device and is in old tables; and one who has left."""
    project, shard = shop.duckdb, shop.duckdb.folder / "web/events_20260101.parquet"
    write(shard, [visit(1, f"/{user}", "tablet", number, user) for number, user in enumerate("AB")])
    ga4 = {"properties": [{"name": "web", "path": "web"}], "mapping": {"by": ["client_id"]}}
    desk = [[id, id, "desk@example.com", ""] for id in "ABCD"]
    bob, ada = ["B", "Bob", "bob@example.com", ""], ["A", "Ada", "ada@example.com", ""]
    stories = [
        ([bob, ada, ["A", "", bob[2], ""], ["E", "Eve", "eve@example.com", ""]], {"ga4": ga4}),
        ([bob, ada], {}),
    ]
    for number, (rows, sections) in enumerate(stories):
        project.configure(PEOPLE, anomalies={"max_degree": 3}, **sections)
        project.csv("contacts.csv", "id,name,email,phone", rows + desk)
        shop.run(f"day {number}", views=False)
    requests = project.folder / "requests.txt"
    requests.write_text("B\neve@example.com")
    for name, each in [("local", project), ("forget", shop.bigquery)]:
        shop.record(name, partial(command, each, "forget", "--file", requests, "--yes"))
    assert not [statement for statement in shop.runs["forget"] if "@example.com" in statement.text]
    shop.run("erased")
    assert traces(shop.bigquery, ["bob", "'B'", "eve@"]) == []


@scenario
def bad_day(shop):
    """A stop that undoes a run's writes; text in a numeric param, with a crash ahead of the view; renames."""
    project, shard = shop.duckdb, shop.duckdb.folder / "web/events_20260101.parquet"
    rows = [[f"C{number}", f"{number}@example.com"] for number in range(4)]
    write(shard, [event(params={"points": 2**60, "buyer": 7}, user_id="C1")])
    project.configure(_BAD_DAY).csv("crm.csv", "id,email", rows)
    shop.run("first", views=False)

    write(
        shard, [event(params={"points": value, "buyer": "C2"}, user_id="C1") for value in (1e30, "lots", "2")]
    )
    project.csv("crm.csv", "id,email", rows[1:])
    for each in shop.projects:
        with patch.object(safeguards, "GUARDED_FROM", 4), stopped(each, "would retire 2 of the 4"):
            each.run()
    with _cut_off("create or replace view"):
        shop.bigquery.run()
    renamed = _BAD_DAY.replace("person_id", "person_key").replace("customer_id", "account")
    project.configure(renamed.replace("merge_by_keys", "renamed_from: person_id, merge_by_keys"))
    shop.run("renamed")
    assert shop.bigquery.value("select count(event_param.points_text) from ga4_events") == 2
    assert shop.bigquery.value("select count(distinct person_key) from people_history") == 4


@scenario
def upgrade(shop):
    """What the first release stored, through an upgrade that is cut off."""
    shop.duckdb.configure(released.CONFIG, id_salt="salt")
    released.build(*shop.projects)
    before = released.lasting(shop.bigquery)
    with _cut_off("begin transaction"):
        shop.bigquery.run()
    shop.run("upgraded")
    assert released.lasting(shop.bigquery) == before


@contextmanager
def _cut_off(text):
    """The run ends just before the first job that has this text."""
    run = Jobs.run

    def running(self, statement, *rest):
        if text in (statement("job") if callable(statement) else statement):
            raise Crash
        return run(self, statement, *rest)

    with patch.object(Jobs, "run", running), pytest.raises(Crash):
        yield


def _explained(values, project):
    """Without the times of changes, since each engine's run began at its own."""
    return re.sub(r'"changed_at": "[^"]+"', "", command(project, "explain", "--json", *values))


def _report(project):
    with connect(project.config, read_only=True) as warehouse:
        return gather(warehouse, show_values=True, days=90)


def _revenue(project):
    with connect(project.config, read_only=True) as warehouse:
        rows = warehouse.rows(warehouse.sql("audit/report/revenue", since=date(2026, 1, 6)))
    return sorted(repr(comparable(row)) for row in rows)


def _combined(project):
    """What the pipeline does only with many source tables."""
    with connect(project.config) as warehouse:
        parts = [warehouse.scratch(f"select {number} as number") for number in range(3)]
        return sorted(row["number"] for row in warehouse.rows(warehouse.select_all(warehouse.combine(parts))))
