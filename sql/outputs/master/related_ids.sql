-- One row per ID and other ID that shares an identifier with it, or is attached to it, or that it is attached to.
with related as (
    select
        own.canonical_id as own_id,
        other.canonical_id as other_id,
        other.group_last_seen as last_seen
    from {{ plan.table('members') }} as own
    inner join {{ other.table('members') }} as other on own.int_id = other.int_id
    {% for holder, held in [(plan, other), (other, plan)] if held.name in holder.id.attach %}
    union all
    select
        {{ 'canonical_id' if holder is sameas plan else 'attached_id' }} as own_id,
        {{ 'attached_id' if holder is sameas plan else 'canonical_id' }} as other_id,
        unix_micros(last_seen_at) as last_seen
    from {{ holder.table('connections') }}
    where is_attached and attached_name = {{ held.name | literal }}
    {% endfor %}
)

select
    own_id,
    other_id,
    max(last_seen) as last_seen
from related
group by own_id, other_id
