"""Channels, refunds, consent, master attributes, the history of the lookup, and erasure."""

import pytest

from idgraph_assets.errors import InputError
from idgraph_assets.identity import touched
from idgraph_assets_tests.forget.shop import REFUSED, forget, traces
from idgraph_assets_tests.ga4.export import event, write

PEOPLE = """
tables:
  - {table: crm, path: crm.csv, key_columns: [{column: id, key: customer_id}, {column: email, key: email}]}
canonical_ids: [{name: device_id, merge_by_keys: [client_id]}]
persistent_ids: [{name: person_id, merge_by_keys: [customer_id, email], attach: [device_id]}]
master_tables:
  - name: people
    persistent_id: person_id
    attributes:
      - {name: orders, aggregate: count, source_columns: [{table: ga4_transactions}]}
      - {name: net_revenue, aggregate: sum, source_columns: [{table: ga4_transactions}]}
      - {name: landing_page, source_columns: [{table: ga4_sessions, order: first}]}
"""
TOUCHES = {
    "Direct": [(None, None), ("(direct)", "(not set)")],
    "Cross-network": [("google", "cpc", "Cross-Network sale")],
    "Paid Shopping": [("www.amazon.co.uk", "cpc"), ("google", "cpc", "shop now")],
    "Paid Search": [("Bing", "PPC"), ("google", "cpc", "workshop")],
    "Paid Social": [("m.facebook.com", "paid_social")],
    "Paid Video": [("youtube.com", "cpv")],
    "Display": [("ads.example", "cpm")],
    "Paid Other": [("ads.example", "retargeting")],
    "Organic Shopping": [("etsy.com", "referral")],
    "Organic Social": [("t.co", "referral"), ("club", "social media")],
    "Organic Video": [("vimeo.com", "referral")],
    "Organic Search": [("duckduckgo", None), ("other", "organic")],
    "AI Assistant": [("chat.example", "ai-assistant")],
    "Referral": [("mail.google.com", "referral"), ("notgoogle.com", "link")],
    "Email": [("e-mail", None)],
    "Affiliates": [("partner", "affiliate")],
    "Audio": [("radio", "audio")],
    "SMS": [("sms", None)],
    "Mobile Push Notifications": [("app", "web_push"), ("firebase", None)],
    "Unassigned": [("flyer", "print")],
    "It's ours": [("weekly", "email")],
}


def visit(session, name="page_view", day=1, params=(), **columns):
    return event(day, name, {"ga_session_id": session, **dict(params)}, **columns)


def sale(session, name, second, device="d1", day=1, user=None, **ecommerce):
    return visit(session, name, day, second=second, device=device, user_id=user, ecommerce=ecommerce)


def run(project, events, config="", **journeys):
    for date in {each["event_date"] for each in events}:
        write(project.folder / f"web/events_{date}.json", [e for e in events if e["event_date"] == date])
    project.configure(config, ga4={"properties": [{"name": "web", "path": "web"}]}, journeys=journeys).run()


def test_channels_and_a_rule_ahead_of_them(project):
    touches = [(channel, touch) for channel, own in TOUCHES.items() for touch in own]
    events = [
        visit(n + 1, params=zip(("source", "medium", "campaign"), touch, strict=False), second=n)
        for n, (_, touch) in enumerate(touches)
    ]
    query = "select channel from ga4_sessions order by started_at"
    run(project, events, channels=[{"name": "It's ours", "when": "source = 'weekly' -- a comment"}])
    assert project.tuples(query) == [(channel,) for channel, _ in touches]
    assert project.value("select count(distinct visitor_id) from enriched_ga4_sessions") == 1

    project.configure(ga4={"properties": [{"name": "web", "path": "web"}]}, journeys={})
    assert "ga4_session_days" not in project.run().built
    assert project.tuples(query)[-1] == ("Email",)


def test_a_rule_that_cannot_be_read_is_refused_before_any_write(project):
    with pytest.raises(InputError, match="channel Ours does not work"):
        run(project, [visit(1)], channels=[{"name": "Ours", "when": "sauce = 'weekly'"}])
    assert not project.contents().get("ga4_shards")


def test_a_session_has_its_pages_its_tags_and_its_engagement(project):
    landing = "https://shop.example/?utm_source=Spring+Mail&utm_medium=email&utm_campaign=a%20b"
    events = [
        visit(1, params={"page_location": landing, "engagement_time_msec": 4000}),
        visit(1, "scroll", params={"page_location": "/end", "engagement_time_msec": 6500}, second=9),
        visit(2, params={"engagement_time_msec": 10_000}, second=20),
        visit(3, params={"session_engaged": "1"}, second=30),
    ]
    run(project, events)
    columns = "source, campaign, channel, exit_page, engagement_seconds, is_engaged"
    assert project.tuples(f"select {columns} from ga4_sessions order by started_at") == [
        ("Spring Mail", "a b", "Email", "/end", 10.5, True),
        ("(direct)", None, "Direct", None, 10, False),
        ("(direct)", None, "Direct", None, 0, True),
    ]


def test_repeats_junk_ids_and_refunds(project):
    events = [
        sale(1, "purchase", 1, transaction_id="T1", purchase_revenue=50.0),
        sale(2, "purchase", 1, day=2, transaction_id="T1", purchase_revenue=55.0),
        sale(1, "purchase", 2, "other", transaction_id="T1", purchase_revenue=7.0),
        sale(1, "refund", 3, "server", transaction_id="T1", refund_value=2.0),
        sale(1, "purchase", 4, transaction_id="T2", purchase_revenue=30.0),
        sale(1, "refund", 5, "server", transaction_id="T2"),
        *(sale(1, "purchase", n, transaction_id="(not set)", purchase_revenue=1.0) for n in (6, 7)),
    ]
    run(project, events)
    query = "select transaction_id, revenue, net_revenue from ga4_transactions order by purchased_at"
    assert project.tuples(query) == [("T1", 50, 50), ("T1", 7, 5), ("T2", 30, 0), (None, 1, 1), (None, 1, 1)]
    assert project.value("select conversions from ga4_sessions where session_date = '2026-01-02'") == 0


def test_a_purchase_follows_a_later_day_that_comes_and_is_restated(project, monkeypatch):
    monkeypatch.setattr(touched, "KEPT_FROM", 0)
    run(project, [sale(1, "purchase", 1, transaction_id=id, purchase_revenue=50.0) for id in ("T1", "T2")])
    for refunded, expected in [("T1", [45, 50]), ("T2", [50, 45])]:
        run(project, [sale(2, "refund", 1, day=3, transaction_id=refunded, refund_value=5.0)])
        found = project.tuples("select net_revenue from ga4_transactions order by transaction_id")
        assert [revenue for (revenue,) in found] == expected


def test_credits_follow_a_restated_amount_and_two_sessions_that_change_alike(project):
    for source, amount in [("a", 10.0), ("a", 30.0), ("b", 30.0)]:
        visits = [visit(number, params={"source": source}, second=number) for number in (1, 2)]
        run(project, [*visits, sale(2, "purchase", 9, transaction_id="T1", purchase_revenue=amount)])
        credits = project.tuples("select source, revenue from attribution where model = 'linear'")
        assert credits == [(source, amount / 2)] * 2


@pytest.fixture
def people(project):
    events = [
        visit(1, params={"source": "secret-blog", "page_location": "/ada/first"}, device="ada-phone"),
        visit(2, second=5, device="ada-phone", user_id="A1"),
        visit(3, second=6, params={"source": "weekly"}, device="ada-phone", privacy_info=REFUSED),
        sale(4, "purchase", 9, "ada-laptop", user="A1", transaction_id="ada-1", purchase_revenue=20.0),
        sale(5, "purchase", 9, "bob-laptop", user="B1", transaction_id="bob-1", purchase_revenue=5.0),
    ]
    project.csv("crm.csv", "id,email", [("A1", "ada@example.com"), ("B1", "bob@example.com")])
    run(project, events, PEOPLE)
    return project


def test_a_session_that_refuses_is_on_nobodys_path(people):
    query = "select source from attribution where transaction_id = 'ada-1' and model = 'last_non_direct'"
    assert people.tuples(query) == [("secret-blog",)]
    query = "select visitor_id, session_number from enriched_ga4_sessions where source = 'weekly'"
    assert people.tuples(query) == [(None, 1)]
    assert sorted(people.tuples("select orders, net_revenue, landing_page from people")) == [
        (1, 5, None),
        (1, 20, "/ada/first"),
    ]


def test_the_lookup_remembers_whose_an_identifier_was(people):
    before = people.ids()
    people.csv("crm.csv", "id,email", [("A1", "new@example.com"), ("B1", "ada@example.com")])
    people.run()
    query = """
        select canonical_id, valid_from, valid_to from person_id_lookup_history
        where id = 'ada@example.com' order by valid_from"""
    (first, _, ended), (second, began, still) = people.tuples(query)
    assert (first, second, ended, still) == (before["A1"], before["B1"], began, None)


@pytest.mark.parametrize("has_journeys", [True, False])
def test_forget_reaches_every_table_also_after_journeys_has_left_the_config(people, has_journeys):
    if not has_journeys:
        ids = PEOPLE.partition("master_tables")[0]
        people.configure(ids, ga4={"properties": [{"name": "web", "path": "web"}]}).run()
    forget(people, "ada@example.com")
    assert traces(people, [r"\bada\b", "secret-blog", "'A1'"]) == []
    assert "person_id_lookup_history" in traces(people, ["bob@"])
