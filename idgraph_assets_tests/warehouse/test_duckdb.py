"""What only the DuckDB engine does."""

from idgraph_assets.warehouse import Change, connect
from idgraph_assets.warehouse.duckdb import engine


def test_a_large_file_merges_its_small_row_groups_only_now_and_then(project, monkeypatch):
    monkeypatch.setattr(engine, "_TIDY_BYTES", 0)
    monkeypatch.setattr(engine, "_TIDY_WRITES", 5)
    config, counts = project.configure().config, []
    for number in range(7):
        with connect(config) as warehouse:
            if number:
                query = "select count(distinct row_group_id) from pragma_storage_info('numbers')"
                counts += warehouse.connection.execute(query).fetchone()
            warehouse.write([Change("numbers", f"select {number} as number")], {"last": number})
    assert counts[:5] == [1, 2, 3, 4, 5] and counts[5] < 5
