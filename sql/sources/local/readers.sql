{# DuckDB's readers for a user's table, in DuckDB's dialect. Text arguments come quoted.
   Columns are named by position: column_1, column_2 ... #}
{% from 'sources/local/readings.sql' import filled %}

{# Nothing is left to the sniffer, which drops lines that it takes for a preamble. #}
{% macro delimited(path, separator, header, is_zipped) %}
{% set width = header | length %}
select *
from read_csv(
    {{ path }}, auto_detect = false, header = true, strict_mode = true, hive_partitioning = false,
    delim = {{ separator }}, quote = '"', escape = '"', compression = '{{ 'gzip' if is_zipped else 'none' }}',
    columns = { {% for n in range(1, width + 1) %}column_{{ n }}: 'varchar', {% endfor %} }
)
where coalesce({% for n in range(1, width + 1) %}{{ filled('column_' ~ n) }}, {% endfor %}null) is not null
{% if width > 1 %}
    -- Files that were joined end to end repeat their header.
    and if(
        contains(coalesce(column_1, ''), trim({{ header[0] }})),
        {% for name in header %}
        trim(coalesce(column_{{ loop.index }}, ''), ' ' || chr(65279)) != trim({{ name }}){{ ',' if loop.last else ' or' }}
        {% endfor %}
        true
    )
{% endif %}
{% endmacro %}

{% macro parquet(path) %}
select * from read_parquet({{ path }}, hive_partitioning = false)
{% endmacro %}

{# Every line is looked at, so that a field which appears late is not lost. #}
{% macro json_as_detected(path) %}
select * from read_json(
    {{ path }}, records = true, sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0,
    hive_partitioning = false
)
{% endmacro %}

{% macro json(path, types) %}
select * from read_json(
    {{ path }}, records = true, format = 'auto', hive_partitioning = false,
    columns = { {% for name, type in types %}{{ name }}: {{ type }}, {% endfor %} }
)
{% endmacro %}

{% macro keep_rows(query) %}
create temp table file_rows as {{ query }}
{% endmacro %}

{% macro first_length(query, number) %}
select length(#{{ number }}::varchar) from ({{ query }}) where #{{ number }} is not null limit 1
{% endmacro %}

{% macro by_position(query, types) %}
select {% for type in types %}cast(#{{ loop.index }} as {{ type }}) as column_{{ loop.index }}, {% endfor %}

from ({{ query }})
{% endmacro %}
