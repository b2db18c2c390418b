"""ZetaSQL's analyzer and reference evaluator, with the language features that BigQuery documents."""

import ctypes
import threading
from functools import cache, lru_cache
from importlib.metadata import version
from types import SimpleNamespace
from unittest.mock import patch

import wasmtime
from filelock import FileLock
from google._upb._message import SetAllowOversizeProtos
from platformdirs import user_cache_path
from zetasql.core import wasm_client
from zetasql.core.exceptions import ServerError
from zetasql.wasi import get_wasm_path
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto import options_pb2, simple_catalog_pb2
from zetasql.wasi._pb2.zetasql.public import options_pb2 as public

SetAllowOversizeProtos(True)  # a query's tree nests deeper than protobuf's default of 100

_FEATURES = """
    ADDITIONAL_STRING_FUNCTIONS ALLOW_DASHES_IN_TABLE_NAME ALLOW_REGEXP_EXTRACT_OPTIONALS ANALYTIC_FUNCTIONS
    BARE_ARRAY_ACCESS BIGNUMERIC_TYPE CIVIL_TIME CONCAT_MIXED_TYPES CREATE_TABLE_CLUSTER_BY
    CREATE_TABLE_FUNCTION CREATE_TABLE_PARTITION_BY DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS DECIMAL_ALIAS
    EXTENDED_DATE_TIME_SIGNATURES FORMAT_IN_CAST GROUP_BY_ALL GROUP_BY_ROLLUP GROUPING_BUILTIN GROUPING_SETS
    HAVING_IN_AGGREGATE INTERVAL_TYPE IS_DISTINCT JSON_ARRAY_FUNCTIONS JSON_TYPE
    JSON_VALUE_EXTRACTION_FUNCTIONS LIMIT_IN_AGGREGATE NAMED_ARGUMENTS NULL_HANDLING_MODIFIER_IN_AGGREGATE
    NULL_HANDLING_MODIFIER_IN_ANALYTIC NULLS_FIRST_LAST_IN_ORDER_BY NUMERIC_TYPE ORDER_BY_IN_AGGREGATE PIVOT
    QUALIFY SAFE_FUNCTION_CALL SELECT_STAR_EXCEPT_REPLACE TABLE_VALUED_FUNCTIONS UNPIVOT WEEK_WITH_WEEKDAY
    WITH_ON_SUBQUERY
    WITH_RECURSIVE
"""
_LANGUAGE = options_pb2.LanguageOptionsProto(
    product_mode=public.PRODUCT_EXTERNAL,
    reserved_keywords=["QUALIFY"],
    enabled_language_features=[f"FEATURE_{name}" for name in _FEATURES.split()],
)
_OPTIONS = options_pb2.AnalyzerOptionsProto(
    language_options=_LANGUAGE,
    default_timezone="UTC",
    prune_unused_columns=True,
    error_message_mode=public.ERROR_MESSAGE_MULTI_LINE_WITH_CARET,
)
_ONE_CALLER = threading.Lock()


class Refusal(Exception):
    """An error as BigQuery reports it."""

    def __init__(self, message, reason="invalidQuery", status=400):
        super().__init__(message)
        self.status = status
        self.body = {"reason": reason, "message": message}


def parse(statement):
    request = service.ParseRequest(sql_statement=statement, options=_LANGUAGE)
    return Node(_call("Parse", request, service.ParseResponse).parsed_statement)


@lru_cache(256)  # each statement and view is resolved several times
def table_paths(statement):
    request = service.ExtractTableNamesFromStatementRequest(sql_statement=statement, options=_LANGUAGE)
    response = _call(
        "ExtractTableNamesFromStatement", request, service.ExtractTableNamesFromStatementResponse
    )
    return {".".join(name.table_name_segment) for name in response.table_name}


def analyze(statement, tables):
    request = service.AnalyzeRequest(
        sql_statement=statement, options=_OPTIONS, simple_catalog=_catalog(tables)
    )
    return _analyzed(request.SerializeToString())


def evaluate(query, tables):
    """A query's columns, as (name, type) pairs, and its rows."""
    request = service.EvaluateQueryRequest(sql=query, options=_OPTIONS, simple_catalog=_catalog(tables))
    for name, table in tables.items():
        request.table_content[name].table_data.row.extend(table.rows)
    response = _call("EvaluateQuery", request, service.EvaluateQueryResponse)
    columns = [(column.name, column.type) for column in response.prepared.columns]
    return columns, list(response.content.table_data.row)


def new_row(cells=()):
    return service.TableData.Row(cell=cells)


class Node:
    """A node of a parsed or resolved tree, without the wrappers that stand for inheritance in protobuf."""

    def __init__(self, message):
        while message.DESCRIPTOR.name.startswith("Any"):
            [(_, message)] = message.ListFields()
        self.kind = message.DESCRIPTOR.name.removeprefix("Resolved").removeprefix("AST").removesuffix("Proto")
        self.children = []
        self._fields = {}
        self._absorb(message)

    def __getattr__(self, name):
        """A field that is not set reads as empty."""
        return self._fields.get(name, ())

    def walk(self):
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(node.children)

    def text(self, statement):
        return statement.encode()[self.parse_location_range.start : self.parse_location_range.end].decode()

    def _absorb(self, message):
        for field, value in message.ListFields():
            if field.name == "parent":
                self._absorb(value)
                continue
            type_name = field.message_type.name if field.message_type else ""
            if type_name.startswith(("Any", "Resolved", "AST")) and type_name != "ResolvedColumnProto":
                value = [Node(item) for item in value] if field.is_repeated else Node(value)
                self.children.extend(value if field.is_repeated else [value])
            self._fields[field.name] = value


@lru_cache(16)  # most statements come twice: as a dry run, and as a job
def _analyzed(request):
    response = _call("Analyze", service.AnalyzeRequest.FromString(request), service.AnalyzeResponse)
    return Node(response.resolved_statement)


def _catalog(tables):
    catalog = simple_catalog_pb2.SimpleCatalogProto(name="bigquery")
    catalog.builtin_function_options.language_options.CopyFrom(_LANGUAGE)
    for name, table in tables.items():
        columns = catalog.table.add(name=name).column
        for column, type in table.columns:
            columns.add(
                name=column, type=type, is_writable_column=True, is_pseudo_column=column == "_TABLE_SUFFIX"
            )
    return catalog


def _call(method, request, response_type):
    with _ONE_CALLER:
        try:
            return _module().call_grpc_func(f"ZetaSqlLocalService_{method}", request, response_type)
        except ServerError as error:
            raise Refusal(str(error).partition("] ")[2]) from None


@cache
def _module():
    with patch.object(wasm_client, "Module", SimpleNamespace(from_file=_compiled)):
        return _FastClient(get_wasm_path())


def _compiled(engine, path):
    """Compiling takes most of a minute, so it happens once for all test processes, and is kept."""
    cached = user_cache_path("idgraph", ensure_exists=True) / f"zetasql-{version('zetasql')}.cwasm"
    with FileLock(f"{cached}.lock"):
        try:
            return wasmtime.Module.deserialize_file(engine, str(cached))
        except wasmtime.WasmtimeError:
            module = wasmtime.Module.from_file(engine, path)
            partial = cached.with_suffix(".partial")
            partial.write_bytes(module.serialize())
            partial.replace(cached)
            return module


class _FastClient(wasm_client.WasmClient):
    """The package's own client copies memory a byte at a time."""

    def write_bytes(self, pointer, data):
        ctypes.memmove(self._address(pointer), data, len(data))

    def read_bytes(self, pointer, size):
        return ctypes.string_at(self._address(pointer), size)

    def _address(self, pointer):
        return ctypes.addressof(self.memory.data_ptr().contents) + pointer % 2**32
