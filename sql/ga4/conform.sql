{# Brings a shard's columns, whatever their order and types, to the export's schema, by name. #}
{% from 'macros/types.sql' import as_micros, as_text %}

{# The column `wanted`, from those `found` under `parent`: a table's alias or a struct. #}
{% macro conformed(parent, found, wanted) -%}
{% set match = found | selectattr('name', 'eq', wanted.name) | first | default(none) %}
{% set match = match or found | selectattr('name', 'eq', wanted.name | upper) | first | default(none) %}
{% set value = parent ~ '.' ~ wanted.name | quote %}
{% if not match %}
{{ nothing(wanted) }}
{%- elif match.repeated != wanted.repeated %}
{{ _misfit(value, nothing(wanted), wanted) }}
{%- elif match == wanted and not wanted.fields | selectattr('repeated') | list %}
{# The cast is for DuckDB, where several types, NULL's own among them, go by one GoogleSQL name. #}
{% set typed = 'cast(' ~ value ~ ' as ' ~ wanted.sql_type ~ ')' %}
{# DuckDB's COALESCE would copy every array. #}
{{ 'if(%s is null, %s, %s)' % (value, nothing(wanted), typed) if wanted.repeated else typed }}
{%- elif wanted.repeated %}
{% set element = wanted.name ~ '_element' %}
{{ engine.each_element(value, element, _one(element, match, wanted)) }}
{%- else %}
{{ _one(value, match, wanted) }}
{%- endif %}
{%- endmacro %}

{# BigQuery stores no NULL array, so a missing one is empty on both engines. #}
{% macro nothing(column) -%}
cast({{ '[]' if column.repeated else 'null' }} as {{ column.sql_type }})
{%- endmacro %}

{% macro _one(value, found, wanted) -%}
{% if found.fields and wanted.fields %}
if({{ value }} is null, null, struct(
    {% for member in wanted.fields %}
    {{ conformed(value, found.fields, member) }} as {{ member.name | quote }}{{ ',' if not loop.last }}
    {% endfor %}
))
{%- elif found.fields or wanted.fields %}
{{ _misfit(value, 'cast(null as ' ~ (wanted.sql_type[6:-1] if wanted.repeated else wanted.sql_type) ~ ')', wanted) }}
{%- elif wanted.type == 'STRING' %}
{{ as_text(value, found.type) }}
{%- elif wanted.type == 'DATE' and found.type not in ('DATETIME', 'TIMESTAMP') %}
{{ engine.compact_date('substr(replace(' ~ as_text(value, found.type) ~ ", '-', ''), 1, 8)") }}
{%- elif wanted.type == 'TIMESTAMP' and found.type == 'STRING' %}
if(
    regexp_contains({{ value }}, r'^[0-9]+$'),
    {{ engine.micros_timestamp('cast(' ~ value ~ ' as int64)') }},
    cast({{ value }} as timestamp)
)
{%- elif wanted.type == 'TIMESTAMP' and found.type not in ('DATE', 'DATETIME') %}
{{ engine.micros_timestamp('cast(' ~ value ~ ' as int64)') }}
{%- elif wanted.type == 'INT64' and found.type in ('DATETIME', 'TIMESTAMP') %}
{{ as_micros(value, found.type) }}
{%- else %}
cast({{ value }} as {{ wanted.type }})
{%- endif %}
{%- endmacro %}

{# pandas gives a column without values any type. With values, dropping them would be a silent loss. #}
{% macro _misfit(value, empty, wanted) -%}
if({{ value }} is null, {{ empty }}, error('column {{ wanted.name }} has the wrong shape'))
{%- endmacro %}
