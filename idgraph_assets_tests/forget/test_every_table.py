"""With every feature on, no table or view keeps a forgotten person. A new table is searched too."""

import re

import pytest

from idgraph_assets import outputs
from idgraph_assets.identity import touched
from idgraph_assets.steps import Batch, Declaration, OnForget, WholeStep
from idgraph_assets.warehouse import Change, connect
from idgraph_assets_tests.forget.shop import forget, traces
from idgraph_assets_tests.googlesql.every_feature import PERSON_0


def a_log_of_emails(on_forget):
    def build(run):
        return Batch([Change("email_log", "select email from source_contacts")])

    table = Declaration(
        "email_log", "Each email ever seen.", on_forget, {"email": "An email."}, is_lasting=True
    )
    return WholeStep(tables=[table], stage="outputs", build=build, deps=("source_contacts",))


@pytest.mark.parametrize(("on_forget", "keepers"), [(OnForget.SWEEP, []), (OnForget.NOTHING, ["email_log"])])
def test_only_a_table_with_a_wrong_declaration_keeps_them(every_feature, monkeypatch, on_forget, keepers):
    steps = outputs.steps
    monkeypatch.setattr(touched, "KEPT_FROM", 0)  # so that it has the tables of a large warehouse
    monkeypatch.setattr(outputs, "steps", lambda config: [*steps(config), a_log_of_emails(on_forget)])
    every_feature.run()
    with connect(every_feature.config) as warehouse:
        warehouse.write([Change("undeclared", "select email, name from source_contacts")])
    held = traces(every_feature, PERSON_0)
    assert len(held) > 15 and {"email_log", "undeclared", "customers_owned_rows"} < set(held)

    erased = forget(every_feature, "person0@example.com", whole_group=True).belongings.erased
    assert len({each.key for each in erased}) > 3
    assert traces(every_feature, [*PERSON_0, *(f"'{re.escape(each.value)}'" for each in erased)]) == keepers
