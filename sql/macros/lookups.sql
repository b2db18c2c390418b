{# Small constant look-ups. `numbers` maps names to integers. #}

{% macro number_of(name, numbers) -%}
{% if numbers %}
case {{ name }}{% for text, number in numbers.items() %} when {{ text | literal }} then {{ number }}{% endfor %} end
{%- else %}
cast(null as int64)
{%- endif %}
{%- endmacro %}

{% macro name_of(number, numbers) -%}
{% if numbers %}
case {{ number }}{% for text, value in numbers.items() %} when {{ value }} then {{ text | literal }}{% endfor %} end
{%- else %}
cast(null as string)
{%- endif %}
{%- endmacro %}

{# The position among `numbers`, from 1. #}
{% macro rank_of(number, numbers) -%}
case {{ number }}{% for value in numbers.values() %} when {{ value }} then {{ loop.index }}{% endfor %} end
{%- endmacro %}

{% macro is_among(number, numbers) -%}
{% if numbers %}
{{ number }} in ({{ numbers.values() | join(', ') }})
{%- else %}
false
{%- endif %}
{%- endmacro %}

{# The first 60 bits of a session's ID. Two sessions may share them, so they can only narrow a search. #}
{% macro session_key(session_id) -%}
cast(concat('0x', left({{ session_id }}, 15)) as int64)
{%- endmacro %}
