"""Persistent IDs, increments and the safeguards on publishing."""

from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from idgraph_assets.errors import InputError, RunStopped
from idgraph_assets.warehouse import Drop, connect
from idgraph_assets_tests.identity.worlds import DAY, START, ids_of, table, values_of

KEYS = ["customer", "email"]


def load(project, rows, kind="persistent_ids", run=None, **settings):
    """Rows of customer, email and day; returns each value's ID."""
    project.csv("people.csv", "customer,email,time", [(*row[:2], START + row[2] * DAY) for row in rows])
    ids = {kind: [{"name": "person", "merge_by_keys": KEYS}]}
    project.last = project.configure(tables=[table("people", KEYS, **settings)], **ids).run(**(run or {}))
    return {value: id for (_, value), id in ids_of(project).items()}


def changes(project):
    return project.tuples("select old_id, new_id, change from person_changes order by changed_at, change")


def test_the_older_id_survives_a_merge_and_undoing_it_gives_both_back(project):
    load(project, [("z", "z@", 5)])
    before = load(project, [("z", "z@", 5), ("a", "a@", 1)])
    merged = load(project, [("z", "z@", 5), ("a", "a@", 1), ("a", "z@", 6)])
    assert set(merged.values()) == {before["z"]}
    assert project.tuples("select * from person_redirects") == [(before["a"], before["z"])]
    assert load(project, [("z", "z@", 5), ("a", "a@", 1)]) == before
    assert changes(project) == [(before["a"], before["z"], "merged"), (before["z"], before["a"], "split")]
    assert project.tuples("select * from person_redirects") == []


def test_a_backfill_and_a_full_refresh_change_no_id(project):
    before = load(project, [("m", "m@", 5)])
    rows = [("m", "m@", 5), ("a", "m@", 1)]
    assert load(project, rows)["a"] == before["m"]
    assert load(project, rows, run={"full_refresh": True})["a"] == before["m"]
    assert changes(project) == []


def test_a_canonical_id_that_is_made_persistent_keeps_its_values(project):
    rows = [("z", "e@", 1), ("m", "e@", 2)]
    before = load(project, rows, "canonical_ids")
    assert load(project, rows) == before
    assert load(project, [*rows, ("a", "e@", 0)])["a"] == before["m"]
    assert changes(project) == []


def drop(project, name):
    with connect(project.config) as warehouse:
        warehouse.write([Drop(name)])


@pytest.mark.parametrize("name", ["person_members", "person_keys"])
def test_a_dropped_part_of_a_commit_is_made_again(project, name):
    load(project, [("m", "m@", 1)])
    before = ids_of(project)
    drop(project, name)
    project.run()
    assert ids_of(project) == before


def test_a_dataset_that_lost_its_state_is_refused_before_strangers_share_an_integer(project):
    before = load(project, [("m", "m@", 1)])
    drop(project, "idgraph_state")
    with pytest.raises(InputError, match="lost its table idgraph_state"):
        load(project, [("m", "m@", 1), ("x", "x@", 1)])
    assert set(ids_of(project).values()) == set(before.values())


def test_an_id_rests_elsewhere_while_its_anchor_is_absent_and_then_goes_back(project):
    before = load(project, [("c", "e1", 1), ("c", "e2", 1), ("c", "e3", 1)])
    after = load(project, [("", "e1", 1), ("d", "e2", 1), ("d", "e3", 1)])
    assert after["d"] == before["c"] != after["e1"]
    again = load(project, [("c", "", 1), ("", "e1", 1), ("d", "e2", 1), ("d", "e3", 1)])
    assert again["c"] == before["c"]
    assert again["d"] not in after.values()


def test_an_id_that_comes_back_is_logged_as_restored(project):
    rows = [("a", "a@", 1), ("b", "b@", 1)]
    before = load(project, rows)
    load(project, rows[1:])
    assert project.tuples("select * from person_redirects") == [(before["a"], None)]
    assert load(project, rows) == before
    assert changes(project) == [(before["a"], None, "removed"), (before["a"], before["a"], "restored")]
    assert project.tuples("select * from person_redirects") == []


def test_retired_ids_can_be_followed_through_renaming_merging_and_removal(project):
    first = load(project, [("m", "m@", 1), ("x", "", 1), ("a", "", 1)], "canonical_ids")
    second = load(project, [("m", "m@", 1), ("b", "m@", 1), ("a", "", 1)], "canonical_ids")
    third = load(project, [("m", "m@", 1), ("b", "m@", 1), ("a", "m@", 1)], "canonical_ids")
    assert [change for *_, change in changes(project)] == ["removed", "renamed", "merged"]
    assert dict(project.tuples("select * from person_redirects")) == {
        first["x"]: None,
        first["m"]: third["a"],
        second["m"]: third["a"],
    }


def test_ids_depend_on_a_salt_that_is_made_once(project):
    def ids(project, **run):
        project.csv("people.csv", "customer,email", [("c", "e")])
        ids = [{"name": "person", "merge_by_keys": KEYS}]
        project.configure(id_salt=None, tables=[table("people", KEYS)], canonical_ids=ids).run(**run)
        return ids_of(project)

    assert ids(project) == ids(project, full_refresh=True) != ids(type(project)(project.folder / "other"))


def test_only_touched_groups_are_recomputed_and_integers_stay(project):
    rows = [(f"c{n}", f"e{n}", 1) for n in range(50)]
    load(project, rows)
    dictionary = set(project.tuples("select * from id_dictionary"))
    load(project, [*rows[1:], ("c1", "a-new-one", 2)])
    assert project.last.built["person_lookup"]["recomputed_identifiers"] == 3
    assert dictionary < set(project.tuples("select * from id_dictionary"))
    assert list(project.run().built) == ["table_monitoring"]


def test_a_new_last_seen_time_alone_regroups_nobody(project):
    rows = [("c1", "e1", 1), ("c1", "e2", 2), ("c2", "e3", 3)]
    before = load(project, rows)
    assert load(project, [*rows, ("c1", "e1", 9)]) == before
    assert project.last.built["person_lookup"]["recomputed_identifiers"] == 0
    lookup = project.tuples("select * from person_lookup order by id")
    project.run(full_refresh=True)
    assert project.tuples("select * from person_lookup order by id") == lookup


@pytest.mark.parametrize("harm", ["retire", "collapse"])
def test_a_run_that_would_retire_a_tenth_stops_until_accepted(project, harm):
    rows = [(f"c{n}", f"e{n}", 1) for n in range(1000)]
    before = load(project, rows)
    bad = rows[101:] if harm == "retire" else rows + [(f"c{n}", f"e{n + 1}", 2) for n in range(100)]
    with pytest.raises(RunStopped, match=f"would {harm} 101 of the 1,000 .* --accept-changes"):
        load(project, bad)
    assert {value: id for (_, value), id in ids_of(project).items()} == before
    assert load(project, rows) == before
    assert (
        len(set(load(project, bad, run={"accept_changes": True}).values()))
        == {"retire": 899, "collapse": 900}[harm]
    )


def test_keep_history_keeps_the_links_of_overwritten_rows(project):
    load(project, [("c", "old", 1)], keep_history=True)
    load(project, [("c", "new", 2)], keep_history=True, run={"full_refresh": True})
    assert values_of(project) == ["c new old"]
    load(project, [("c", "new", 2)])
    assert values_of(project) == ["c new"]


@pytest.mark.parametrize("time", ["epoch(moment)::bigint", "moment"])
def test_a_warehouse_table_is_read_from_a_watermark_and_whole_every_third_day(project, time):
    def run(day, rows):
        with duckdb.connect(project.folder / "idgraph.duckdb") as connection:
            values = ", ".join(f"('{c}', '{e}', timestamp '2024-01-{d:02}')" for c, e, d in rows)
            connection.execute(
                f"create schema if not exists prod; create or replace table prod.people as "
                f"select customer, email, {time} as time "
                f"from (values {values}) as given (customer, email, moment)"
            )
        project.run(started_at=datetime(2024, 1, 10, tzinfo=UTC) + timedelta(day))
        return values_of(project)

    people = table("people", KEYS, path=None, database="prod", incremental_columns=["time"])
    project.configure(tables=[people], canonical_ids=[{"name": "person", "merge_by_keys": KEYS}])
    assert run(0, [("a", "a@", 1), ("b", "b@", 9)]) == ["a a@", "b b@"]
    rows = [("b", "b@", 9), ("late", "b@", 8), ("c", "c@", 11)]
    assert run(1, rows) == ["a a@", "b b@ late", "c c@"]
    assert project.value("select sum(row_count) from id_evidence") == 8
    assert run(3, rows) == ["b b@ late", "c c@"]
