-- The identifiers to recompute: those that differ from the last commit, and all of their old groups.
-- An edge is either old, and within one old component, or new, and touches both ends: so none leaves this set.
{% from 'identity/macros.sql' import old_members %}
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
    select coalesce(nodes.int_id, members.int_id) as int_id
    from {{ nodes }} as nodes
    full outer join ({{ old_members(plan, among) }}) as members on nodes.int_id = members.int_id
    where
        nodes.table_set is distinct from members.table_set
        or nodes.first_seen is distinct from members.first_seen
        or nodes.last_seen is distinct from members.last_seen
        -- Who wins a contest depends on counts and times that the edges do not show.
        or members.is_contested
    union all
    select int_1 as int_id from changed_edges
    union all
    select int_2 as int_id from changed_edges
),

changed as (
    select int_id from differing
    {% if has_anchors %}
    -- An anchor that is back takes its ID from where that has rested.
    union all
    select anchors.rests_on as int_id
    from {{ plan.table('anchors') }} as anchors
    inner join differing on anchors.int_id = differing.int_id
    where anchors.rests_on is not null
    {% endif %}
),

changed_groups as (
    select members.group_id
    from {{ plan.table('members') }} as members
    inner join changed on members.int_id = changed.int_id
),

touched as (
    select int_id from changed
    union distinct
    select members.int_id
    from {{ plan.table('members') }} as members
    where members.group_id in (select changed_groups.group_id from changed_groups)
)

-- With their values, so that the commit reads the dictionary once.
select
    touched.int_id,
    dictionary.id
from touched
left join {{ table('id_dictionary') }} as dictionary on touched.int_id = dictionary.int_id
