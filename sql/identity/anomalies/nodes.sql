-- One row per merged identifier, and per other one that shares a row. Only one that is_repeated can have a degree above 1.
{% from 'identity/macros.sql' import table_set %}
{% from 'macros/lookups.sql' import is_among %}
{% set repeating_tables = plan.repeating_tables %}
{% set is_own = is_among('table_id', plan.tables) %}
select
    int_id,
    key_type,
    min(first_seen) as first_seen,
    max(last_seen) as last_seen,
    {% if plan.is_surveyed %}
    bit_or(if({{ is_own }}, other_keys, 0)) as other_keys,
    count(*) > 1{% if repeating_tables %} or logical_or(table_id in ({{ repeating_tables | join(', ') }})){% endif %} as is_repeated,
    {% endif %}
    {{ table_set(plan.all_tables.values()) }} as table_set
from {{ table('id_evidence') if plan.has_cookies else plan.evidence }} as evidence
where (
    ({{ is_own }} and {{ is_among('key_type', plan.keys) }} and ({{ 'other_keys != 0 or' if plan.is_surveyed }} {{ is_among('key_type', dict(plan.named, **plan.merged)) }}))
    {% for lower in plan.lineage[1:] %}
    or ({{ is_among('table_id', lower.tables) }} and {{ is_among('key_type', lower.merged) }})
    {% endfor %}
)
{% if among %}
and int_id in (select among.int_id from {{ among }} as among)
{% endif %}
group by int_id, key_type
