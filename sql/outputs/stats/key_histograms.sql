-- Per table, key and number of values: how many IDs have that many values of the key from the table.
{% from 'identity/macros.sql' import tables_of_sets %}
{% set key_types = plan.merged.values() | list %}
{% set has_one_table = plan.all_tables | length == 1 %}
with memberships as (
    select
        {{ all_tables }} as table_id,
        group_id,
        key_type
    from {{ plan.table('members') }}
    {% if not has_one_table %}
    union all
    select
        listed.table_id,
        members.group_id,
        members.key_type
    from {{ plan.table('members') }} as members
    inner join ({{ tables_of_sets(plan, plan.table('members')) }}) as listed on members.table_set = listed.table_set
    {% endif %}
),

group_sizes as (
    select
        table_id,
        {% for key_type in key_types %}
        {{ 'sum' if plan.is_surveyed }}(if(key_type = {{ key_type }}, 1, 0)) as size_{{ key_type }}{{ ',' if not loop.last }}
        {% endfor %}
    from memberships
    {# Otherwise each identifier is a group of its own. #}
    {{ 'group by table_id, group_id' if plan.is_surveyed }}
),

shapes as (
    select
        table_id,
        {% for key_type in key_types %}
        size_{{ key_type }},
        {% endfor %}
        count(*) as ids
    from group_sizes
    group by table_id{% for key_type in key_types %}, size_{{ key_type }}{% endfor %}

),

sizes as (
    select
        {{ 'shown_as' if has_one_table else 'shapes.table_id' }} as table_id,
        key_type,
        case key_type {% for key_type in key_types %}when {{ key_type }} then shapes.size_{{ key_type }} {% endfor %}end as key_values,
        shapes.ids
    from shapes
    cross join unnest([{{ key_types | join(', ') }}]) as key_type
    {% if has_one_table %}
    -- The only table's figures are those of all tables.
    cross join unnest([{{ all_tables }}, {{ plan.all_tables.values() | first }}]) as shown_as
    {% endif %}
)

select
    table_id,
    key_type,
    key_values,
    cast(sum(ids) as int64) as ids
from sizes
group by table_id, key_type, key_values
