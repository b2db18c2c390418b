"""A large warehouse redoes only what changed. After every run, it must equal one that redoes everything."""

from random import Random

import pytest
import yaml

from idgraph_assets.identity import touched
from idgraph_assets.warehouse import Drop, connect
from idgraph_assets_tests.daily.world import override
from idgraph_assets_tests.forget.shop import forget, traces
from idgraph_assets_tests.ga4.export import event, write
from idgraph_assets_tests.project import Project, seeds

CONFIG = """
ga4:
  properties: [{name: web, path: export}]
  key_columns:
    - {column: user_pseudo_id, key: cookie}
    - {column: user_id, key: customer}
    - {column: ecommerce.transaction_id, key: sale}
tables:
  - table: crm
    path: crm.csv
    trait_columns: {given_name: name}
    key_columns: [{column: customer, key: customer}, {column: email, key: email}, {column: sale, key: sale}]
  - {table: answers, path: answers.csv, key_columns: [{column: cookie, key: cookie}]}
consent: {table: answers, granted: "answer = 'yes'"}
anomalies: {max_degree: 4}
canonical_ids: [{name: device, merge_by_keys: [cookie]}]
persistent_ids:
  - {name: person, merge_by_keys: [customer, email], attach: device, link_keys: sale, kiosk_sessions: false}
journeys: {lookback_days: 2}
master_tables:
  - name: people
    persistent_id: person
    attributes:
      - {name: email, array_elements: 3, source_columns: [{table: crm}]}
      - {name: city, array_elements: 9, source_columns: [{table: crm}]}
      - {name: answers, aggregate: count, source_columns: [{table: answers}]}
      - {name: events, aggregate: count, source_columns: [{table: ga4_events}]}
      - {name: channels, array_elements: 9, source_columns: [{table: ga4_sessions, column: channel}]}
      - {name: revenue, aggregate: sum, source_columns: [{table: ga4_transactions}]}
      - {name: device, array_elements: 9, source_canonical_id: device}
  - name: devices
    canonical_id: device
    attributes: [{name: conversions, aggregate: sum, source_columns: [{table: ga4_sessions}]}]
"""
PAIRED_COOKIES = {
    "table": "pairs",
    "path": "pairs.csv",
    "key_columns": [{"column": side, "key": "cookie"} for side in "ab"],
}
COMPARED = [
    "select * from device_lookup",
    "select * from person_lookup",
    "select * from person_sessions",
    "select * from person_connections",
    "select * except (int_id) from person_links",
    "select * except (int_id) from person_outliers",
    "select * from people",
    "select * from devices",
    "select * except (valid_from, valid_to), valid_to is null from people_history",
    "select * except (valid_from, valid_to, int_id), valid_to is null from person_lookup_history",
    "select * replace (round(credit, 9) as credit, round(revenue, 6) as revenue) from attribution",
    "select * from ga4_transactions",
    "select * from table_monitoring",
    "select * except (time) from person_source_key_stats",
    "select * from dropped_values",
    "select * except (int_id, row_id) from id_evidence",
]


class Business:
    def __init__(self, random, has_pairs):
        self.random, self.has_pairs, self.clock = random, has_pairs, 0
        self.files = {"crm": [self.crm() for _ in range(14)], "answers": [], "pairs": [], "overrides": []}
        self.days = {1: self.events(1), 2: self.events(2)}

    def value(self, prefix, count, chance=1.0):
        return f"{prefix}{self.random.randrange(count)}" if self.random.random() < chance else ""

    def crm(self):
        name = self.random.choice(["Ann", "Ben", "Ben", ""])
        return (
            self.value("c", 10, 0.7),
            self.value("e", 8, 0.8),
            self.value("s", 12, 0.6),
            name,
            self.value("t", 99),
        )

    def answers(self):
        self.clock += 1
        return self.value("k", 12), self.random.choice(["yes", "no"]), 1_700_000_000 + self.clock

    def pairs(self):
        return self.value("k", 12), self.value("k", 12)

    def overrides(self):
        return override(self.random)

    def events(self, day):
        return [
            event(
                day,
                self.random.choice(["page_view", "page_view", "purchase", "refund"]),
                {"ga_session_id": self.random.randrange(1, 3), "source": self.value("site", 3, 0.5)},
                second=self.random.randrange(9999),
                device=self.value("k", 12),
                user_id=self.value("c", 10, 0.4) or None,
                ecommerce={"transaction_id": self.value("s", 12, 0.4), "purchase_revenue": 10.0},
            )
            for _ in range(self.random.choice([1, 5, 9]))
        ]

    def change(self):
        name = self.random.choice(
            ["day", "day", "crm", "crm", "answers", *["pairs", "overrides"] * self.has_pairs]
        )
        if name == "day":
            day = self.random.randrange(1, 6)
            self.days[day] = self.events(day)
        else:
            kept = [row for row in self.files[name] if self.random.random() < 0.85]
            self.files[name] = [*kept, getattr(self, name)()]
        if name == "crm":  # somebody moves, and no identifier says so
            self.files[name][0] = (*self.files[name][0][:-1], self.value("t", 99))

    def deliver(self, project):
        headers = {
            "crm": "customer,email,sale,name,city",
            "answers": "cookie,answer,time",
            "pairs": "a,b",
            "overrides": "action,key_1,id_1,key_2,id_2",
        }
        for name, rows in self.files.items():
            project.csv(f"{name}.csv", headers[name], rows)
        for day, events in self.days.items():
            path = project.folder / f"export/events_2026010{day}.parquet"
            if project.delivered.get(day) != events:
                project.delivered[day] = events
                write(path, events)


def configured(folder, has_pairs):
    project, content = Project(folder), yaml.safe_load(CONFIG)
    if has_pairs:
        content |= {"tables": [*content["tables"], PAIRED_COOKIES], "overrides": "overrides.csv"}
    project.delivered = {}
    return project.configure(**content)


@pytest.mark.parametrize("seed", seeds(1))
def test_each_run_equals_one_that_redoes_everything(tmp_path, monkeypatch, seed):
    business = Business(Random(seed), has_pairs=seed % 2)
    following, whole = (configured(tmp_path / name, business.has_pairs) for name in ("following", "whole"))
    for _ in range(6):
        for project, kept_from in ((following, 0), (whole, 10**9)):
            monkeypatch.setattr(touched, "KEPT_FROM", kept_from)
            business.deliver(project)
            project.run(accept_changes=True)
        for query in COMPARED:
            assert sorted(map(repr, following.tuples(query))) == sorted(map(repr, whole.tuples(query))), query
        business.change()
        business.change()
    with connect(following.config) as warehouse:
        for step in ("id_dictionary", "person_connections", "person_sessions", "people"):
            log = warehouse.state[f"touched:{step}"]
            assert log["since"] < log["number"], f"{step} did not follow the changes"


def test_a_step_that_fell_behind_or_lost_the_log_starts_from_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(touched, "KEPT_FROM", 0)
    monkeypatch.setattr(touched, "KEPT_WRITES", 2)
    business, project = Business(Random(5), has_pairs=False), configured(tmp_path, False)
    business.deliver(project)
    project.run()
    for day in range(3, 7):
        business.days[day] = business.events(day)
        business.deliver(project)
        project.run(stop_after="id_dictionary")
    project.run()
    business.days[1] = business.events(1)
    business.deliver(project)
    project.run(stop_after="consent_refusals")
    with connect(project.config) as warehouse:
        warehouse.write([Drop("id_touched")])
    project.run()
    found = [{*map(repr, project.tuples(query))} for query in COMPARED]
    project.run(full_refresh=True)
    assert found == [{*map(repr, project.tuples(query))} for query in COMPARED]


def test_an_attribute_that_can_change_by_itself_is_worked_out_for_everyone(tmp_path, monkeypatch):
    monkeypatch.setattr(touched, "KEPT_FROM", 0)
    business, project = Business(Random(5), has_pairs=False), configured(tmp_path, False)
    content = yaml.safe_load(CONFIG)
    chance = {"name": "chance", "expression": "rand()", "source_columns": [{"table": "crm"}]}
    content["master_tables"][0]["attributes"].append(chance)
    project.configure(**content)
    found = []
    for _ in range(2):
        business.deliver(project)
        project.run()
        found.append({value for (value,) in project.tuples("select chance from people where chance >= 0")})
        business.days[3] = [event(3, device="stranger")]
    assert found[0] and found[0].isdisjoint(found[1])


def test_a_forgotten_cookie_that_stood_for_a_visitor_is_not_left_in_the_log(project, monkeypatch):
    monkeypatch.setattr(touched, "KEPT_FROM", 0)
    project.configure("{ga4: {properties: [{name: web, path: export}]}, journeys: {}}")
    for day in (1, 2):
        purchase = event(day, "purchase", {"ga_session_id": day}, device=f"cookie-of-day-{day}")
        write(project.folder / f"export/events_2026010{day}.parquet", [purchase])
        project.run()
    assert "attribution_paths_owned_rows" in traces(project, ["cookie-of-day-2"])
    forget(project, "cookie-of-day-2")
    assert traces(project, ["cookie-of-day-2"]) == []
