{# What one source column gives to an attribute. outputs/master/fields.py puts these together. #}
{% from 'macros/types.sql' import as_micros, as_text %}

{# `value`, where the column has a value that the attribute accepts. #}
{% macro candidate(attribute, feed, value) -%}
{% set column, type = feed.column, feed.type %}
{% set invalid_texts = attribute.invalid_texts | reject('none') | list %}
if(
    {{ column }} is not null
    {% if feed.slot %}
    and _id_{{ feed.slot }} is not null
    {% endif %}
    {% for condition in feed.conditions %}
    and {{ condition }}
    {% endfor %}
    {% if invalid_texts %}
    and {{ as_text(column, type) }} not in ({{ invalid_texts | literals }})
    {% endif %}
    {% if attribute.valid_regexp %}
    and regexp_contains({{ as_text(column, type) }}, {{ attribute.valid_regexp | literal }})
    {% endif %},
    {{ value }},
    null
)
{%- endmacro %}

{% macro unless_outlier(value, slots) -%}
if({% for slot in slots %}_is_outlier_{{ slot }}{{ ' or ' if not loop.last }}{% endfor %}, null, {{ value }})
{%- endmacro %}

{% macro typed(value, type) -%}
cast({{ value }} as {{ type }})
{%- endmacro %}

{% macro converted(column, type, wanted) -%}
{{ as_text(column, type) if wanted == 'STRING' else 'cast(' ~ column ~ ' as ' ~ wanted ~ ')' }}
{%- endmacro %}

{# Floats are added as decimals, where the order of the rows cannot change the sum. Those too large for that are
   added apart. NaN is no value. #}
{% macro small_part(column) -%}
if(abs({{ column }}) < 1e18, safe_cast({{ column }} as numeric), null)
{%- endmacro %}

{% macro large_part(column) -%}
if(abs({{ column }}) >= 1e18 and not is_nan(cast({{ column }} as float64)), cast({{ column }} as float64), null)
{%- endmacro %}

{% macro sum_of_parts(small, large) -%}
coalesce(cast({{ small }} as float64) + {{ large }}, cast({{ small }} as float64), {{ large }})
{%- endmacro %}

{% macro whole_sum(total, name) -%}
if(
    abs({{ total }}) > 9223372036854775807,
    error('The sum {{ name }} is too large for INT64. Pass over the stray values with its valid_regexp'),
    safe_cast({{ total }} as int64)
)
{%- endmacro %}

{% macro or_else(value, otherwise) -%}
coalesce({{ value }}, {{ otherwise }})
{%- endmacro %}

{% macro time_order(column, type) -%}
{{ as_micros(column, type) }}
{%- endmacro %}
