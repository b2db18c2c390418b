{# Without a time zone, DuckDB skips its slow calendar library. #}
{% macro utc_date(micros) -%}
{{ native('make_timestamp({0})::date', micros) }}
{%- endmacro %}

{# Numbering runs on one thread, and so would all the work before and after it if that were streamed. #}
{% macro with_place(relation, text) -%}
with unplaced as materialized (select * from {{ relation }}),
placed as materialized (select *, row_number() over () as place from unplaced)

select * from placed
{%- endmacro %}

{# DuckDB's `hash` will not do: texts that differ in every eighth letter often have the same. #}
{% macro fingerprint(columns) -%}
{{ native("(md5_number(create_sort_key(row(" ~ columns | join(', ') ~ "), 'asc nulls last')) >> 65)::bigint") }}
{%- endmacro %}
