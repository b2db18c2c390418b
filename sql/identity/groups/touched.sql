-- The identifiers that differ from the last commit, and all of their old groups. A group is_regrouped unless only its
-- times and sources differ. An edge is either old, and within one old component, or new, and has both its ends
-- regrouped: so none leaves the regrouped set.
{% set members = plan.table('members') %}
with changed_edges as (
    select
        coalesce(current_edges.int_1, committed.int_1) as int_1,
        coalesce(current_edges.int_2, committed.int_2) as int_2
    from {{ edges }} as current_edges
    full outer join {{ plan.table('graph') }} as committed
        on current_edges.int_1 = committed.int_1 and current_edges.int_2 = committed.int_2
    where current_edges.int_1 is null or committed.int_1 is null
),

differing as (
    select
        coalesce(nodes.int_id, members.int_id) as int_id,
        nodes.int_id is null or members.int_id is null or members.is_contested as is_regrouped
    from {{ nodes }} as nodes
    full outer join (
        select * from {{ members }}
        {% if among %}
        where int_id in (select among.int_id from {{ among }} as among)
        {% endif %}
    ) as members on nodes.int_id = members.int_id
    where
        nodes.table_set is distinct from members.table_set
        or nodes.first_seen is distinct from members.first_seen
        or nodes.last_seen is distinct from members.last_seen
        -- Who wins a contest depends on counts and times that the edges do not show.
        or members.is_contested
    {% for side in (1, 2) %}
    union all
    select
        int_{{ side }} as int_id,
        true as is_regrouped
    from changed_edges
    {% endfor %}
),

changed as (
    select * from differing
    {% if has_anchors %}
    -- An anchor that is back takes its ID from where that has rested.
    union all
    select
        anchors.rests_on as int_id,
        true as is_regrouped
    from {{ plan.table('anchors') }} as anchors
    inner join differing on anchors.int_id = differing.int_id
    where anchors.rests_on is not null
    {% endif %}
),

changed_groups as (
    select
        members.group_id,
        logical_or(changed.is_regrouped) as is_regrouped
    from {{ members }} as members
    inner join changed on members.int_id = changed.int_id
    group by members.group_id
),

old_members as (
    select
        members.int_id,
        members.canonical_id,
        members.group_id,
        changed_groups.is_regrouped
    from {{ members }} as members
    inner join changed_groups on members.group_id = changed_groups.group_id
),

touched as (
    select * from old_members
    union all
    select distinct
        int_id,
        cast(null as string) as canonical_id,
        cast(null as int64) as group_id,
        true as is_regrouped
    from changed
    where int_id not in (select old_members.int_id from old_members)
)

-- Each with its old group, its value and its node, so that the commit reads the whole of those tables once.
select
    touched.*,
    dictionary.id,
    nodes.key_type,
    nodes.first_seen,
    nodes.last_seen,
    nodes.table_set
from touched
left join {{ table('id_dictionary') }} as dictionary on touched.int_id = dictionary.int_id
left join {{ nodes }} as nodes on touched.int_id = nodes.int_id
