{# <id>_lookup_history. `plan` is an identity.plan.Plan. #}
{% from 'macros/lookups.sql' import name_of %}

{# The open rows whose identifier has left that ID, as they end now. #}
{% macro closed(plan, history, now, news) -%}
select history.* replace ({{ now | literal }} as valid_to)
from {{ history }} as history
left join {{ plan.table('members') }} as members on history.int_id = members.int_id
where history.valid_to is null and history.canonical_id is distinct from members.canonical_id{{ _among('history', news) }}
{%- endmacro %}

{% macro is_closing(closed) -%}
valid_to is null and int_id in (select closed.int_id from {{ closed }} as closed)
{%- endmacro %}

{# A row from now on for each identifier that has no open one. #}
{% macro opened(plan, history, now, news) -%}
select
    members.canonical_id,
    {{ name_of('members.key_type', plan.merged) }} as key_name,
    members.id,
    {{ now | literal }} as valid_from,
    cast(null as timestamp) as valid_to,
    members.int_id
from {{ plan.table('members') }} as members
{% if history %}
left join (select int_id from {{ history }} where valid_to is null) as held on members.int_id = held.int_id
where held.int_id is null{{ _among('members', news) }}
{% endif %}
{%- endmacro %}

{% macro _among(relation, news) -%}
{{ ' and %s.int_id in (select news.int_id from %s as news)' % (relation, news) if news }}
{%- endmacro %}
