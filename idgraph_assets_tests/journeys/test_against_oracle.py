"""Days come in any order and are restated, sessions pass midnight, and people merge afterwards."""

from random import Random

import pytest

from idgraph_assets.identity import touched
from idgraph_assets_tests.ga4.export import event, write
from idgraph_assets_tests.journeys import oracle
from idgraph_assets_tests.project import seeds

CONFIG = """
ga4: {properties: [{name: web, path: web}]}
tables:
  - table: logins
    path: logins.csv
    key_columns: [{column: id, key: customer_id}, {column: device, key: client_id}]
  - {table: crm, path: crm.csv, key_columns: [{column: id, key: customer_id}, {column: email, key: email}]}
canonical_ids: [{name: device_id, merge_by_keys: [client_id]}]
persistent_ids: [{name: person_id, merge_by_keys: [customer_id, email], attach: [device_id]}]
journeys: {lookback_days: 3}
"""
START = 1_767_225_600


def random_day(random, day):
    return [
        {
            "time": (day - 1) * oracle.DAY + second,
            "device": f"d{random.randrange(6)}",
            "session": day + random.randrange(3),
            "tags": random.choice([*oracle.CHANNELS, None, None]),
            "order": random.choice(["", "T1", "T2", f"T{day}{second}"]),
            "amount": random.choice([0, 0, 10, 25]),
        }
        for second in random.sample(range(oracle.DAY), random.choice([0, 4, 14]))
    ]


def exported(each):
    tags = dict(zip(("source", "medium"), each["tags"] or (), strict=False))
    day, second = divmod(each["time"], oracle.DAY)
    return event(
        day + 1,
        "purchase" if each["amount"] else "page_view",
        {"ga_session_id": each["session"], **tags},
        second=second,
        device=each["device"],
        ecommerce={"transaction_id": each["order"], "purchase_revenue": float(each["amount"])},
    )


@pytest.mark.parametrize("seed", seeds(2))
def test_every_model_equals_plain_python(project, monkeypatch, seed):
    if seed % 2:
        monkeypatch.setattr(touched, "KEPT_FROM", 0)
    random, days, emails = Random(seed), {}, {f"c{n}": f"{n}@example.com" for n in range(4)}
    project.configure(CONFIG).csv("logins.csv", "id,device", [(f"c{n}", f"d{n}") for n in range(4)])
    for _ in range(5):
        for day in random.sample(range(1, 8), 3):
            days[day] = random_day(random, day)
            rows = [exported(each) for each in days[day]]
            write(project.folder / f"web/events_2026010{day}.parquet", rows + rows[:1])
        emails[random.choice(list(emails))] = f"{random.randrange(3)}@example.com"
        project.csv("crm.csv", "id,email", emails.items())
        project.run(accept_changes=True)

        events = [each for own in days.values() for each in own]
        found = project.tuples(
            f"select unix_seconds(started_at) - {START}, channel, events from ga4_sessions"
        )
        assert sorted(found) == sorted(oracle.sessions(events).values())
        query = f"""
            select model, unix_seconds(converted_at) - {START}, channel, sum(revenue)
            from attribution group by 1, 2, 3"""
        expected = oracle.credits(events, lambda device: emails.get(f"c{device[1]}", device), 3)
        assert {tuple(key): revenue for *key, revenue in project.tuples(query)} == pytest.approx(expected)
    totals = dict(project.tuples("select model, sum(revenue) from attribution_by_channel group by model"))
    assert [*totals.values()] == pytest.approx(
        [project.value("select sum(revenue) from ga4_transactions")] * 6
    )
