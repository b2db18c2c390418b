-- One row: the faults that must all be 0 before publishing, and the figures that the commit would give.
{% from 'identity/macros.sql' import is_regrouped %}
with
{% if plan.is_committed %}
-- One member of each group is its label.
old_members as (
    select
        members.int_id = members.group_id as is_label,
        {{ is_regrouped('members.int_id', grouping.touched) if grouping.touched else 'true' }} as is_touched
    from {{ plan.table('members') }} as members
),
{% endif %}

old_totals as (
    {% if plan.is_committed %}
    select
        count(if(not is_touched, 1, null)) as kept_identifiers,
        count(if(is_label and not is_touched, 1, null)) as kept_ids,
        count(if(is_label and is_touched, 1, null)) as touched_ids
    from old_members
    {% else %}
    select
        0 as kept_identifiers,
        0 as kept_ids,
        0 as touched_ids
    {% endif %}
),

change_totals as (
    {% if changes %}
    select
        count(if(is_retirement, 1, null)) as retired_ids,
        coalesce(max(if(change = 'merged', origins, null)), 0) as most_ids_merged
    from {{ changes }}
    {% else %}
    select
        0 as retired_ids,
        0 as most_ids_merged
    {% endif %}
)

select
    (select count(*) - count(distinct labelled.int_id) from {{ grouping.labelled }} as labelled) as repeated_identifiers,
    (select count(*) - count(distinct named.canonical_id) from {{ grouping.groups }} as named) as repeated_ids,
    (
        select count(*)
        from {{ grouping.edges }} as edges
        inner join {{ grouping.labelled }} as end_1 on edges.int_1 = end_1.int_id
        inner join {{ grouping.labelled }} as end_2 on edges.int_2 = end_2.int_id
        where end_1.group_id != end_2.group_id and not (end_1.is_contested and end_2.is_contested)
    ) as broken_edges,
    0
    {% for key in plan.id.do_not_merge_key %}
    + (
        select count(*) - count(distinct labelled.group_id)
        from {{ grouping.labelled }} as labelled
        where labelled.key_type = {{ plan.merged[key] }}
    )
    {% endfor %}
    as overmerged_groups,
    old_totals.kept_ids + {{ grouping.groups.row_count }} as ids,
    old_totals.kept_identifiers + {{ grouping.labelled.row_count }} as identifiers,
    {{ grouping.labelled.row_count }} as recomputed_identifiers,
    {{ grouping.groups.row_count }} - old_totals.touched_ids + change_totals.retired_ids as new_ids,
    change_totals.retired_ids,
    change_totals.most_ids_merged
from old_totals
cross join change_totals
