-- The sessions to judge again: those of the days that changed, and those with an identifier that has moved.
with moved as (
    {% include 'identity/touched/moved_values.sql' %}

)

select distinct session_id
from (
    select session_id from {{ table('ga4_identifiers') }}
    where {{ is_changed }}
    {% for _ in slot_keys %}
    union all
    select session_id from {{ table('ga4_identifiers') }}
    where id_{{ loop.index }} in (select moved.id from moved)
    {% endfor %}
    {% if days %}
    union all
    select session_id from {{ plan.table('sessions') }}
    where first_date <= {{ days | max | literal }} and last_date >= {{ days | min | literal }}
    {% endif %}
) as concerned
where session_id is not null
