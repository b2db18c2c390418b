-- revision 2

with
after_0 as (
    select
        *,
        (mod(mod(mod(cast(int_id as int64), 8388593) * 5184437, 8388593) * mod(mod(cast(int_id as int64), 8388593) * 5184437, 8388593) + cast(int_id as int64), 8388593) * 1099511627776 + cast(int_id as int64)) as target
    from (-- The identifiers that get an ID: all merged ones, but for outliers that have no edge left.
select
    nodes.int_id,
    nodes.key_type,
    nodes.first_seen,
    nodes.last_seen,
    nodes.table_set,
    false as is_contested
from (-- One row per merged identifier, and per other one that shares a row. Only one that is_repeated can have a degree above 1.
select
    int_id,
    key_type,
    min(first_seen) as first_seen,
    max(last_seen) as last_seen,
    concat(
    cast(bit_or(if(table_id between 0 and 61, cast(1 as int64) << (table_id - 0), 0)) as string)
) as table_set
from `shop`.`id_evidence` as evidence
where (
    (table_id in (1, 4) and key_type in (4) and ( key_type in (4)))
)
group by int_id, key_type) as nodes
where nodes.key_type in (4)) as nodes
),
labelled as (
    select
        * except (target),
        (target & 1099511627775) as group_id
    from <last round>
)
select * from labelled;

with summaries as (
    select
        group_id,
        min(case key_type when 4 then 1 end) as best_rank,
        min(first_seen) as first_seen,
        max(last_seen) as last_seen
    from `_scratch`
    group by group_id
),
leaders as (
    select
        summaries.group_id,
        summaries.first_seen,
        summaries.last_seen,
        labelled.int_id as leader_int_id,
        labelled.first_seen as leader_first_seen,
        concat(case labelled.key_type when 4 then 'client_id' end, '|', dictionary.id) as leader
    from summaries
    inner join `_scratch` as labelled
        on summaries.group_id = labelled.group_id and summaries.best_rank = case labelled.key_type when 4 then 1 end
    inner join `shop`.`id_dictionary` as dictionary on labelled.int_id = dictionary.int_id
    qualify row_number() over (
        partition by summaries.group_id
        order by  dictionary.id
    ) = 1
),
derived as (
    select
        *,
        left(__native__('sha256({0})', concat('demo|device_id|', leader)), 24) as derived_id
    from leaders
)
select
    derived.group_id,
    derived.first_seen,
    derived.last_seen,
    derived.leader_int_id,
    derived.leader_first_seen,
    derived.derived_id as canonical_id,
    true as needs_anchor
from derived;

with
old_totals as (
    select
        0 as kept_identifiers,
        0 as kept_ids,
        0 as touched_ids
),
change_totals as (
    select
        0 as retired_ids,
        0 as most_ids_merged
)
select
    (select count(*) - count(distinct labelled.int_id) from `_scratch` as labelled) as repeated_identifiers,
    (select count(*) - count(distinct named.canonical_id) from `_scratch` as named) as repeated_ids,
    (
        select count(*)
        from (<rows of int_1, int_2>
) as edges
        inner join `_scratch` as end_1 on edges.int_1 = end_1.int_id
        inner join `_scratch` as end_2 on edges.int_2 = end_2.int_id
        where end_1.group_id != end_2.group_id and not (end_1.is_contested and end_2.is_contested)
    ) as broken_edges,
    0
    as overmerged_groups,
    old_totals.kept_ids + 8 as ids,
    old_totals.kept_identifiers + 8 as identifiers,
    8 as recomputed_identifiers,
    8 - old_totals.touched_ids + change_totals.retired_ids as new_ids,
    change_totals.retired_ids,
    change_totals.most_ids_merged
from old_totals
cross join change_totals;

select * from (<rows of key_name, id, degree, z_score, reason, toward_key, loses, int_id>
);

select
    named.canonical_id,
    labelled.key_type,
    dictionary.id,
    labelled.int_id,
    labelled.group_id,
    labelled.is_contested,
    labelled.first_seen,
    labelled.last_seen,
    named.first_seen as group_first_seen,
    named.last_seen as group_last_seen,
    labelled.table_set
from `_scratch` as labelled
inner join `_scratch` as named on labelled.group_id = named.group_id
inner join `shop`.`id_dictionary` as dictionary on labelled.int_id = dictionary.int_id;

select * from (<rows of int_1, int_2>
);

<rows of id_name, iteration, updates, run_at>;

<rows of old_id, new_id, change, changed_at>;

<rows of key_name, id, canonical_id>;

<rows of name, value, revision>;

<state entries>;

with table_lists as (
    select
        table_set,
        array_agg(cast(table_id as int64) order by table_id) as table_ids
    from (select
    table_sets.table_set,
    table_id
from (select distinct table_set from `shop`.`device_id_members` as holders) as table_sets
cross join unnest([1, 4]) as table_id
where ((cast(split(table_sets.table_set, ',')[safe_offset(div(table_id, 62))] as int64) >> mod(table_id, 62)) & 1) = 1) as listed
    group by table_set
)
select
    members.canonical_id,
    members.id,
    members.key_type as id_key_type,
    div(members.group_first_seen, 1000000) as canonical_id_first_seen_at,
    div(members.group_last_seen, 1000000) as canonical_id_last_seen_at,
    div(members.first_seen, 1000000) as id_first_seen_at,
    div(members.last_seen, 1000000) as id_last_seen_at,
    table_lists.table_ids as id_source_table_ids
from `shop`.`device_id_members` as members
left join table_lists on members.table_set = table_lists.table_set;

with recursive retirements as (
    select
        old_id,
        new_id
    from `shop`.`device_id_changes`
    where change not in ('split', 'restored') and old_id not in (select members.canonical_id from `shop`.`device_id_members` as members)
    qualify row_number() over (partition by old_id order by changed_at desc) = 1
),
hops as (
    select
        old_id,
        new_id,
        1 as hop
    from retirements
    union all
    select
        hops.old_id,
        retirements.new_id,
        hops.hop + 1 as hop
    from hops
    inner join retirements on hops.new_id = retirements.old_id
)
select
    old_id,
    new_id as canonical_id
from hops
qualify row_number() over (partition by old_id order by hop desc) = 1;

<rows of key_type, key_name>;

<rows of table_id, table_name>;

with changed_edges as (
    select
        coalesce(current_edges.int_1, committed.int_1) as int_1,
        coalesce(current_edges.int_2, committed.int_2) as int_2
    from (<rows of int_1, int_2>
) as current_edges
    full outer join `shop`.`device_id_graph` as committed
        on current_edges.int_1 = committed.int_1 and current_edges.int_2 = committed.int_2
    where current_edges.int_1 is null or committed.int_1 is null
),
differing as (
    select
        coalesce(nodes.int_id, members.int_id) as int_id,
        nodes.int_id is null or members.int_id is null or members.is_contested as is_regrouped
    from (-- The identifiers that get an ID: all merged ones, but for outliers that have no edge left.
select
    nodes.int_id,
    nodes.key_type,
    nodes.first_seen,
    nodes.last_seen,
    nodes.table_set,
    false as is_contested
from (-- One row per merged identifier, and per other one that shares a row. Only one that is_repeated can have a degree above 1.
select
    int_id,
    key_type,
    min(first_seen) as first_seen,
    max(last_seen) as last_seen,
    concat(
    cast(bit_or(if(table_id between 0 and 61, cast(1 as int64) << (table_id - 0), 0)) as string)
) as table_set
from `shop`.`id_evidence` as evidence
where (
    (table_id in (1, 4) and key_type in (4) and ( key_type in (4)))
)
group by int_id, key_type) as nodes
where nodes.key_type in (4)) as nodes
    full outer join (
        select * from `shop`.`device_id_members`
    ) as members on nodes.int_id = members.int_id
    where
        nodes.table_set is distinct from members.table_set
        or nodes.first_seen is distinct from members.first_seen
        or nodes.last_seen is distinct from members.last_seen
        or members.is_contested
    union all
    select
        int_1 as int_id,
        true as is_regrouped
    from changed_edges
    union all
    select
        int_2 as int_id,
        true as is_regrouped
    from changed_edges
),
changed as (
    select * from differing
),
changed_groups as (
    select
        members.group_id,
        logical_or(changed.is_regrouped) as is_regrouped
    from `shop`.`device_id_members` as members
    inner join changed on members.int_id = changed.int_id
    group by members.group_id
),
old_members as (
    select
        members.int_id,
        members.canonical_id,
        members.group_id,
        changed_groups.is_regrouped
    from `shop`.`device_id_members` as members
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
select
    touched.*,
    dictionary.id,
    nodes.key_type,
    nodes.first_seen,
    nodes.last_seen,
    nodes.table_set
from touched
left join `shop`.`id_dictionary` as dictionary on touched.int_id = dictionary.int_id
left join (-- The identifiers that get an ID: all merged ones, but for outliers that have no edge left.
select
    nodes.int_id,
    nodes.key_type,
    nodes.first_seen,
    nodes.last_seen,
    nodes.table_set,
    false as is_contested
from (-- One row per merged identifier, and per other one that shares a row. Only one that is_repeated can have a degree above 1.
select
    int_id,
    key_type,
    min(first_seen) as first_seen,
    max(last_seen) as last_seen,
    concat(
    cast(bit_or(if(table_id between 0 and 61, cast(1 as int64) << (table_id - 0), 0)) as string)
) as table_set
from `shop`.`id_evidence` as evidence
where (
    (table_id in (1, 4) and key_type in (4) and ( key_type in (4)))
)
group by int_id, key_type) as nodes
where nodes.key_type in (4)) as nodes on touched.int_id = nodes.int_id;

with
after_0 as (
    select
        *,
        (mod(mod(mod(cast(int_id as int64), 8388593) * 5184437, 8388593) * mod(mod(cast(int_id as int64), 8388593) * 5184437, 8388593) + cast(int_id as int64), 8388593) * 1099511627776 + cast(int_id as int64)) as target
    from (-- The rows of groups/nodes.sql that are regrouped.
select
    int_id,
    key_type,
    first_seen,
    last_seen,
    table_set,
    false as is_contested
from `_scratch`
where is_regrouped and key_type is not null) as nodes
),
labelled as (
    select
        * except (target),
        (target & 1099511627775) as group_id
    from <last round>
)
select * from labelled;

with summaries as (
    select
        group_id,
        min(case key_type when 4 then 1 end) as best_rank,
        min(first_seen) as first_seen,
        max(last_seen) as last_seen
    from `_scratch`
    group by group_id
),
leaders as (
    select
        summaries.group_id,
        summaries.first_seen,
        summaries.last_seen,
        labelled.int_id as leader_int_id,
        labelled.first_seen as leader_first_seen,
        concat(case labelled.key_type when 4 then 'client_id' end, '|', dictionary.id) as leader
    from summaries
    inner join `_scratch` as labelled
        on summaries.group_id = labelled.group_id and summaries.best_rank = case labelled.key_type when 4 then 1 end
    inner join `_scratch` as dictionary on labelled.int_id = dictionary.int_id
    qualify row_number() over (
        partition by summaries.group_id
        order by  dictionary.id
    ) = 1
),
derived as (
    select
        *,
        left(__native__('sha256({0})', concat('demo|device_id|', leader)), 24) as derived_id
    from leaders
)
select
    derived.group_id,
    derived.first_seen,
    derived.last_seen,
    derived.leader_int_id,
    derived.leader_first_seen,
    derived.derived_id as canonical_id,
    true as needs_anchor
from derived;

with old_members as (
    select * from `_scratch` where is_regrouped and group_id is not null
),
homes as (
    select
        canonical_id as old_id,
        canonical_id as new_id
    from `_scratch`
),
moves as (
    select
        old_members.canonical_id as old_id,
        new_groups.canonical_id as new_id,
        false as is_home
    from old_members
    left join `_scratch` as labelled on old_members.int_id = labelled.int_id
    left join `_scratch` as new_groups on labelled.group_id = new_groups.group_id
    union all
    select
        old_id,
        new_id,
        true as is_home
    from homes
    where old_id in (select old_members.canonical_id from old_members)
),
flows as (
    select
        old_id,
        new_id,
        count(*) over (partition by coalesce(new_id, concat('no heir of ', old_id))) as origins,
        row_number() over (
            partition by old_id order by logical_or(is_home) desc, new_id is null asc, count(*) desc, new_id asc
        ) = 1 as is_heir
    from moves
    group by old_id, new_id
)
select
    old_id,
    new_id,
    case
        when new_id is null then 'removed'
        when not is_heir then 'split'
        when origins > 1 then 'merged'
        else 'renamed'
    end as change,
    origins,
    is_heir as is_retirement
from flows
where if(new_id is null, is_heir, new_id != old_id);

with
old_members as (
    select
        members.int_id = members.group_id as is_label,
        members.int_id in (select touched.int_id from `_scratch` as touched where touched.is_regrouped) as is_touched
    from `shop`.`device_id_members` as members
),
old_totals as (
    select
        count(if(not is_touched, 1, null)) as kept_identifiers,
        count(if(is_label and not is_touched, 1, null)) as kept_ids,
        count(if(is_label and is_touched, 1, null)) as touched_ids
    from old_members
),
change_totals as (
    select
        count(if(is_retirement, 1, null)) as retired_ids,
        coalesce(max(if(change = 'merged', origins, null)), 0) as most_ids_merged
    from `_scratch`
)
select
    (select count(*) - count(distinct labelled.int_id) from `_scratch` as labelled) as repeated_identifiers,
    (select count(*) - count(distinct named.canonical_id) from `_scratch` as named) as repeated_ids,
    (
        select count(*)
        from (<rows of int_1, int_2>
) as edges
        inner join `_scratch` as end_1 on edges.int_1 = end_1.int_id
        inner join `_scratch` as end_2 on edges.int_2 = end_2.int_id
        where end_1.group_id != end_2.group_id and not (end_1.is_contested and end_2.is_contested)
    ) as broken_edges,
    0
    as overmerged_groups,
    old_totals.kept_ids + 4 as ids,
    old_totals.kept_identifiers + 4 as identifiers,
    4 as recomputed_identifiers,
    4 - old_totals.touched_ids + change_totals.retired_ids as new_ids,
    change_totals.retired_ids,
    change_totals.most_ids_merged
from old_totals
cross join change_totals;

select
    named.canonical_id,
    labelled.key_type,
    dictionary.id,
    labelled.int_id,
    labelled.group_id,
    labelled.is_contested,
    labelled.first_seen,
    labelled.last_seen,
    named.first_seen as group_first_seen,
    named.last_seen as group_last_seen,
    labelled.table_set
from `_scratch` as labelled
inner join `_scratch` as named on labelled.group_id = named.group_id
inner join `_scratch` as dictionary on labelled.int_id = dictionary.int_id
union all
select
    canonical_id,
    key_type,
    id,
    int_id,
    group_id,
    false as is_contested,
    first_seen,
    last_seen,
    min(first_seen) over (partition by group_id) as group_first_seen,
    max(last_seen) over (partition by group_id) as group_last_seen,
    table_set
from `_scratch`
where not is_regrouped;

`int_id` in (select listed.`int_id` from `_scratch` as listed);
