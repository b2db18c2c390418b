{# Without a time zone, DuckDB skips its slow calendar library. #}
{% macro utc_date(micros) -%}
{{ native('make_timestamp({0})::date', micros) }}
{%- endmacro %}

{% macro with_place(relation, text) -%}
select *, row_number() over () as place from {{ relation }}
{%- endmacro %}

{# DuckDB's `hash` will not do: texts that differ in every eighth letter often have the same. #}
{% macro fingerprint(columns) -%}
{{ native("(md5_number(create_sort_key(row(" ~ columns | join(', ') ~ "), 'asc nulls last')) >> 65)::bigint") }}
{%- endmacro %}
