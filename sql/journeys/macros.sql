{# Pieces that enrichment needs to give sessions and purchases their IDs. #}
{% from 'macros/values.sql' import is_junk %}

{# A column of a session, where consent allows it and its property is one of these. #}
{% macro if_consented(column, properties=none) -%}
if(is_consented{{ ' and property in (' ~ properties | literals ~ ')' if properties }}, {{ column }}, null)
{%- endmacro %}

{% macro purchases(conversions) -%}
select * from {{ conversions }} where event_name = 'purchase'
{%- endmacro %}

{% macro visitor(ids, cookie) -%}
coalesce(
    {% for id in ids %}_id_of_{{ id }}, {% endfor %}
    {{ 'if(' ~ is_junk(cookie) ~ ', null, ' ~ cookie ~ '),' if cookie }}
    cast(null as string)
)
{%- endmacro %}

{% macro journey(visitor, loners) -%}
coalesce({{ visitor }}, {{ loners | join(', ') }})
{%- endmacro %}
