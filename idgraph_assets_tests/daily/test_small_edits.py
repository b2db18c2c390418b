"""An edit shows, also between two texts that DuckDB's own `hash` cannot tell apart."""

import duckdb
import pytest

from idgraph_assets.identity import touched
from idgraph_assets_tests.ga4.export import event, write

ALIKE = ["person674.1425019@example.com", "person604.1425049@example.com"]
CONFIG = """
ga4: {properties: [{name: web, path: export}], key_columns: [{column: user_id, key: customer}]}
canonical_ids: [{name: person_id, merge_by_keys: [customer, email]}]
master_tables:
  - name: people
    canonical_id: person_id
    attributes:
      - {name: email, source_columns: [{table: crm}]}
      - {name: events, aggregate: count, source_columns: [{table: ga4_events}]}
"""


@pytest.mark.parametrize("place", [{"path": "crm.csv"}, {"database": "prod"}], ids=["file", "table"])
def test_a_changed_email_reaches_the_lookup_and_the_master(project, monkeypatch, place):
    monkeypatch.setattr(touched, "KEPT_FROM", 0)
    columns = [{"column": key, "key": key} for key in ("customer", "email")]
    project.configure(CONFIG, tables=[{"table": "crm", "key_columns": columns, **place}])
    write(project.folder / "export/events_20260101.parquet", [event(1, user_id="c1")])
    for email in ALIKE:
        path = project.csv("crm.csv", "customer,email", [["c1", email]])
        with duckdb.connect(project.config.warehouse.duckdb) as connection:
            connection.execute(
                f"create schema if not exists prod; create or replace table prod.crm as from '{path}'"
            )
        project.run()
        assert project.ids().keys() == {"c1", email}
        assert project.value("select email from people") == email
