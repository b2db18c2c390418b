"""How time grows with the input, on the shapes that nobody tunes for."""

from benchmarks.speed import crm, events
from benchmarks.speed.harness import empty_project, idgraph, kept, plain_sql, sql

LIMITED = {"warehouse": {"memory_limit": "4GB"}}


def contested(size):
    return crm.project(size, id={"do_not_merge_key": "customer_id"})


def many_attributes(size):
    sources = [{"table": "contacts", "column": "name", "order": order} for order in ("first", "last")]
    attributes = [
        {"name": f"a{n}", "source_columns": [sources[n % 2]], "invalid_texts": [str(n)]} for n in range(50)
    ]
    return crm.project(
        size, master_tables=[{"name": "wide", "canonical_id": "person_id", "attributes": attributes}]
    )


def many_keys(size):
    keys = [f"k{n}" for n in range(32)]
    columns = ", ".join(f"'v' || hash(range, {n}) % ({size} * 40) as {key}" for n, key in enumerate(keys))
    return _flat(keys, [_parquet(f"keys_{size}", f"select {columns} from range({size})")])


def many_tables(size):
    rows = (
        "select 'c' || hash(range, {0}) % 500000 as customer, "
        "'e' || hash(range, {0}) % 900000 as email from range(5000)"
    )
    return _flat(["customer", "email"], [_parquet(f"table_{n}", rows.format(n)) for n in range(size)])


def many_params(size):
    return events.decoder(_parquet(f"params_{size}", sql("many_params", keys=size)))


def json_shards(size):
    script = f"copy (from '{events.shop(size, 10)}/ga4/*.parquet') to '{{}}/events.json.gz'"
    return events.decoder(kept(f"json_{size}", _copy, script) / "events.json.gz")


def many_days(size):
    return events.decoder(events.shop(size * 100, size) / "ga4")


SHAPES = {
    "do_not_merge_key, with a third of the groups contested: {:,} rows": (contested, 1_000_000),
    "A master table with 50 attributes: {:,} rows": (many_attributes, 400_000),
    "32 keys: {:,} rows": (many_keys, 200_000),
    "{:,} source tables": (many_tables, 100),
    "{:,} distinct params in 100,000 events": (many_params, 2000),
    "JSON shards: {:,} events": (json_shards, 400_000),
    "A backfill of {:,} small days": (many_days, 365),
}


def run(scale):
    for work, (make, size) in SHAPES.items():
        yield _compared(work, make, int(size * scale), 4)


def tenfold(scale):
    def contacts(rows):
        return crm.project(rows, **LIMITED)

    def properties(count):
        return events.decoder(events.shop(4_000_000 * scale, 30) / "ga4", count, **LIMITED)

    yield _compared("{:,} CRM rows", crm.project, int(20_000_000 * scale), 10)
    yield _compared("{:,} CRM rows in 4 GB", contacts, int(20_000_000 * scale), 10)
    yield _compared("{} properties of the events above, in 4 GB", properties, 10, 10)


def _compared(work, make, size, factor):
    small, large = (idgraph(make(each), "run") for each in (size // factor, size))
    return (
        work.format(size),
        large,
        f"1/{factor} of it: {small}",
        f"{large.seconds / small.seconds:.1f}x the time",
    )


def _flat(keys, paths):
    columns = [{"column": key, "key": key} for key in keys]
    tables = [{"table": f"t{n}", "path": str(path), "key_columns": columns} for n, path in enumerate(paths)]
    return empty_project(tables=tables, canonical_ids=[{"name": "person_id", "merge_by_keys": keys}])


def _parquet(name, query):
    return kept(name, _copy, f"copy ({query}) to '{{}}/rows.parquet'") / "rows.parquet"


def _copy(folder, script):
    plain_sql(":memory:", script.replace("{}", str(folder)))
