-- <master>: one row per ID. Each attribute is the first of its candidates, the first few, or their aggregate.
{% from 'outputs/master/macros.sql' import cells, place %}
{% if fields %}
with candidates as (
    {% for relation, given in sources %}
    select
        _owner as canonical_id
        {{ cells(fields, given) }}
    from {{ relation }} as source_rows
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

without_repeats as (
    select
        {% for field in fields %}
        {% if field.is_distinct %}
        if({{ place(field, 'canonical_id') }} = 1, {{ field.value }}, null) as {{ field.value }},
        {% else %}
        {{ field.value }},
        {% endif %}
        {% endfor %}
        * except ({{ fields | map(attribute='value') | join(', ') }})
    from candidates
    where canonical_id is not null
),

chosen as (
    select
        {% for field in fields %}
        {% if field.aggregate %}
        {{ field.aggregate }}({{ field.value }}) as {{ field.value }},
        {% elif field.elements %}
        {{ engine.first_values(field.value, field.order, field.elements) }} as {{ field.value }},
        {% else %}
        {{ engine.first_value(field.value, field.order) }} as {{ field.value }},
        {% endif %}
        {% endfor %}
        canonical_id
    from without_repeats
    group by canonical_id
)
{% endif %}

select
    members.canonical_id as {{ id | quote }}
    {% for name, value in columns.items() %}
    , {{ value }} as {{ name | quote }}
    {% endfor %}
from {{ members }} as members
{% if fields %}
left join chosen on members.canonical_id = chosen.canonical_id
{% endif %}
where members.int_id = members.group_id{{ ' and ' ~ is_touched if is_touched }}
