-- The identifiers of the devices that go to another ID, or that pass the number of people that makes a kiosk.
with verdicts as (
    {% for relation in [plan.table('connections'), rows] %}
    select
        attached_id,
        max(if(is_attached, canonical_id, null)) as canonical_id,
        count(*) > {{ few }} as is_kiosk
    from {{ relation }}
    where {{ is_redone }}
    group by attached_id
    {{ 'union all' if loop.first }}
    {% endfor %}
),

differing as (
    select attached_id
    from verdicts
    group by attached_id, canonical_id, is_kiosk
    having count(*) = 1
)

select
    int_id,
    cast(null as string) as old_id
from {{ scope }}
where attached_id in (select differing.attached_id from differing)
