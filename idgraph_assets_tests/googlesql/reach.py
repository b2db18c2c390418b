"""Which files of sql/, and which of their macros, are rendered for BigQuery."""

import re
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import jinja2

from idgraph_assets.warehouse.templates import SQL_FOLDER, environment

_TESTED_APART = {"warehouse/bigquery.sql:drop_columns", "warehouse/bigquery.sql:every_partition"}
"""They need a table's settings, which warehouse/test_bigquery.py gives."""
_DUCKDB_ONLY = re.compile(r"^demo/|/local/|/duckdb[/.]|/touched/|^outputs/owners/(kept|moved)")


def everything():
    """Each file's name, and `file:macro` for each macro in it."""
    names = set()
    for path in SQL_FOLDER.rglob("*.sql"):
        if not _DUCKDB_ONLY.search(name := _name(path)):
            names |= {
                name,
                *(f"{name}:{macro}" for macro in re.findall(r"{%-? macro (\w+)", path.read_text())),
            }
    return names - _TESTED_APART


@contextmanager
def reached():
    names, bigquery = set(), environment("bigquery")
    load, call = bigquery._load_template, jinja2.runtime.Macro._invoke

    def loading(name, *arguments):
        names.add(name)
        return load(name, *arguments)

    def calling(macro, *arguments):
        if macro._environment is bigquery:
            names.add(f"{_name(macro._func.__code__.co_filename)}:{macro.name}")
        return call(macro, *arguments)

    with (
        patch.object(bigquery, "_load_template", loading),
        patch.object(jinja2.runtime.Macro, "_invoke", calling),
    ):
        yield names
    names |= {name.partition(":")[0] for name in names}


def _name(path):
    return Path(path).relative_to(SQL_FOLDER).as_posix()
