-- revision 2

select
    int_id,
    key_type,
    min(first_seen) as first_seen,
    max(last_seen) as last_seen,
    bit_or(if(table_id in (1, 2, 3, 4), other_keys, 0)) as other_keys,
    count(*) > 1 as is_repeated,
    concat(
    cast(bit_or(if(table_id between 0 and 61, cast(1 as int64) << (table_id - 0), 0)) as string)
) as table_set
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where (
    (table_id in (1, 2, 3, 4) and key_type in (1, 2, 4, 3, 5, 6) and (other_keys != 0 or key_type in (1, 2, 3)))
)
group by int_id, key_type;

with repeated as (
    select evidence.*
    from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2, 4, 3, 5, 6)
    and (other_keys & 22) != 0) as evidence
    inner join `_scratch` as nodes on evidence.int_id = nodes.int_id
    where nodes.is_repeated
),
neighbours as (
    select distinct
    own.int_id,
    own.key_type,
    other.key_type as toward_type,
    other.int_id as neighbour
from repeated as own
inner join (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2, 4)
    and (other_keys & 126) != 0) as other on own.row_id = other.row_id
where
    own.int_id != other.int_id
    and (
        other.key_type in (1, 2)
        or (other.key_type in (4) and not own.key_type in (4))
    )
)
select
    int_id,
    key_type,
    toward_type,
    count(*) as degree
from neighbours
group by int_id, key_type, toward_type
having count(*) > 1;

with shapes as (
    select
        key_type,
        other_keys,
        count(*) as identifiers
    from `_scratch`
    group by key_type, other_keys
)
select
    shapes.key_type,
    toward_type,
    cast(null as int64) as degree,
    cast(sum(shapes.identifiers) as int64) as identifiers
from shapes
cross join unnest([0, 1, 2, 4, 3, 5, 6]) as toward_type
where toward_type = 0 or ((shapes.other_keys >> toward_type) & 1) = 1
group by shapes.key_type, toward_type
union all
select
    key_type,
    toward_type,
    degree,
    count(*) as identifiers
from `_scratch` as degrees
group by key_type, toward_type, degree;

with merging as (
    select
        row_id,
        int_id
    from (select *
from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2)
    and (other_keys & 6) != 0) as evidence
left join (<rows of key_name, id, degree, z_score, reason, toward_key, loses, int_id>
) as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as usable
) as merging_rows
),
centres as (
    select
        row_id,
        min(int_id) as int_id
    from merging
    group by row_id
),
stars as (
    select
        centres.int_id as int_1,
        merging.int_id as int_2
    from merging
    inner join centres on merging.row_id = centres.row_id
    where merging.int_id != centres.int_id
)
select distinct
    int_1,
    int_2
from stars;

with ends as (
    select
        (mod(mod(mod(cast(int_1 as int64), 8388593) * 5184437, 8388593) * mod(mod(cast(int_1 as int64), 8388593) * 5184437, 8388593) + cast(int_1 as int64), 8388593) * 1099511627776 + cast(int_1 as int64)) as end_1,
        (mod(mod(mod(cast(int_2 as int64), 8388593) * 5184437, 8388593) * mod(mod(cast(int_2 as int64), 8388593) * 5184437, 8388593) + cast(int_2 as int64), 8388593) * 1099511627776 + cast(int_2 as int64)) as end_2
    from `_scratch` as edges
    where int_1 != int_2
)
select
    if(end_1 < end_2, end_1, end_2) as low,
    if(end_1 < end_2, end_2, end_1) as high
from ends;

with one_step as (
    select
        high as node,
        min(low) as target
    from `_scratch`
    group by high
)
select
    near.node,
    coalesce(far.target, near.target) as target
from one_step as near
left join one_step as far on near.target = far.node;

with ends as (
    select
        coalesce(from_low.target, edges.low) as end_1,
        from_high.target as end_2
    from `_scratch` as edges
    left join `_scratch` as from_low on edges.low = from_low.node
    inner join `_scratch` as from_high on edges.high = from_high.node
)
select distinct
    if(end_1 < end_2, end_1, end_2) as low,
    if(end_1 < end_2, end_2, end_1) as high
from ends
where end_1 != end_2;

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
from `_scratch` as nodes
where nodes.key_type in (1, 2)) as nodes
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
        min(case key_type when 1 then 1 when 2 then 2 end) as best_rank,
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
        concat(case labelled.key_type when 1 then 'customer_id' when 2 then 'email' end, '|', dictionary.id) as leader
    from summaries
    inner join `_scratch` as labelled
        on summaries.group_id = labelled.group_id and summaries.best_rank = case labelled.key_type when 1 then 1 when 2 then 2 end
    inner join `shop`.`id_dictionary` as dictionary on labelled.int_id = dictionary.int_id
    qualify row_number() over (
        partition by summaries.group_id
        order by coalesce(labelled.first_seen, 9223372036854775807), dictionary.id
    ) = 1
),
derived as (
    select
        *,
        left(__native__('sha256({0})', concat('demo|person_id|', leader)), 24) as derived_id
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
        from `_scratch` as edges
        inner join `_scratch` as end_1 on edges.int_1 = end_1.int_id
        inner join `_scratch` as end_2 on edges.int_2 = end_2.int_id
        where end_1.group_id != end_2.group_id and not (end_1.is_contested and end_2.is_contested)
    ) as broken_edges,
    0
    as overmerged_groups,
    old_totals.kept_ids + 6 as ids,
    old_totals.kept_identifiers + 11 as identifiers,
    11 as recomputed_identifiers,
    6 - old_totals.touched_ids + change_totals.retired_ids as new_ids,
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

select * from `_scratch`;

select
    canonical_id,
    leader_int_id as int_id,
    cast(1 as int64) as commit_number,
    leader_first_seen as first_seen,
    cast(null as int64) as rests_on
from `_scratch`
where needs_anchor;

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
from (select distinct table_set from `shop`.`person_id_members` as holders) as table_sets
cross join unnest([1, 2, 3, 4]) as table_id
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
from `shop`.`person_id_members` as members
left join table_lists on members.table_set = table_lists.table_set;

with recursive retirements as (
    select
        old_id,
        new_id
    from `shop`.`person_id_changes`
    where change not in ('split', 'restored') and old_id not in (select members.canonical_id from `shop`.`person_id_members` as members)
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
    from `_scratch` as current_edges
    full outer join `shop`.`person_id_graph` as committed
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
from `_scratch` as nodes
where nodes.key_type in (1, 2)) as nodes
    full outer join (
        select * from `shop`.`person_id_members`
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
    union all
    select
        anchors.rests_on as int_id,
        true as is_regrouped
    from `shop`.`person_id_anchors` as anchors
    inner join differing on anchors.int_id = differing.int_id
    where anchors.rests_on is not null
),
changed_groups as (
    select
        members.group_id,
        logical_or(changed.is_regrouped) as is_regrouped
    from `shop`.`person_id_members` as members
    inner join changed on members.int_id = changed.int_id
    group by members.group_id
),
old_members as (
    select
        members.int_id,
        members.canonical_id,
        members.group_id,
        changed_groups.is_regrouped
    from `shop`.`person_id_members` as members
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
from `_scratch` as nodes
where nodes.key_type in (1, 2)) as nodes on touched.int_id = nodes.int_id;

select * from `_scratch`
where int_1 in (select touched.int_id from `_scratch` as touched where touched.is_regrouped);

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

with old_members as (
    select * from `_scratch` where is_regrouped and group_id is not null
),
anchors as (
    select
        stored.*,
        labelled.int_id is not null as is_present
    from `shop`.`person_id_anchors` as stored
    left join `_scratch` as labelled on stored.int_id = labelled.int_id
),
adrift as (
    select anchors.*
    from anchors
    inner join old_members
        on coalesce(anchors.rests_on, anchors.int_id) = old_members.int_id and anchors.canonical_id = old_members.canonical_id
    left join `_scratch` as labelled on old_members.int_id = labelled.int_id
    where labelled.int_id is null and not anchors.is_present
),
candidates as (
    select
        adrift.* except (rests_on),
        labelled.int_id as rests_on,
        old_members.id,
        labelled.first_seen as candidate_first_seen,
        case labelled.key_type when 1 then 1 when 2 then 2 end as key_rank,
        count(*) over (partition by adrift.canonical_id, labelled.group_id) as held,
        labelled.int_id in (select stored.int_id from `shop`.`person_id_anchors` as stored) as is_anchor
    from adrift
    inner join old_members on adrift.canonical_id = old_members.canonical_id
    inner join `_scratch` as labelled on old_members.int_id = labelled.int_id
)
select canonical_id, int_id, commit_number, first_seen, rests_on
from candidates
qualify row_number() over (
    partition by canonical_id
    order by held desc, is_anchor asc, key_rank asc, candidate_first_seen is null asc, candidate_first_seen asc, id asc
) = 1
union all
select canonical_id, int_id, commit_number, first_seen, null as rests_on
from anchors
where is_present and rests_on is not null;

with summaries as (
    select
        group_id,
        min(case key_type when 1 then 1 when 2 then 2 end) as best_rank,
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
        concat(case labelled.key_type when 1 then 'customer_id' when 2 then 'email' end, '|', dictionary.id) as leader
    from summaries
    inner join `_scratch` as labelled
        on summaries.group_id = labelled.group_id and summaries.best_rank = case labelled.key_type when 1 then 1 when 2 then 2 end
    inner join `_scratch` as dictionary on labelled.int_id = dictionary.int_id
    qualify row_number() over (
        partition by summaries.group_id
        order by coalesce(labelled.first_seen, 9223372036854775807), dictionary.id
    ) = 1
),
anchors as (
    select
    stored.canonical_id,
    coalesce(if(moved.canonical_id is null, stored.rests_on, moved.rests_on), stored.int_id) as int_id,
    stored.commit_number,
    stored.first_seen
from `shop`.`person_id_anchors` as stored
left join `_scratch` as moved on stored.canonical_id = moved.canonical_id
),
oldest_anchors as (
    select
        labelled.group_id,
        anchors.canonical_id,
        anchors.int_id
    from anchors
    inner join `_scratch` as labelled on anchors.int_id = labelled.int_id
    qualify row_number() over (
        partition by labelled.group_id
        order by anchors.commit_number, coalesce(anchors.first_seen, 9223372036854775807), anchors.canonical_id
    ) = 1
),
derived as (
    select
        *,
        left(__native__('sha256({0})', concat('demo|person_id|', leader)), 24) as derived_id
    from leaders
)
select
    derived.group_id,
    derived.first_seen,
    derived.last_seen,
    derived.leader_int_id,
    derived.leader_first_seen,
    coalesce(
        oldest_anchors.canonical_id,
        if(used.canonical_id is null, derived.derived_id, left(__native__('sha256({0})', concat('demo|person_id|', derived.derived_id, '|1')), 24))
    ) as canonical_id,
    oldest_anchors.canonical_id is null as needs_anchor
from derived
left join oldest_anchors on derived.group_id = oldest_anchors.group_id
left join `shop`.`person_id_anchors` as used on derived.derived_id = used.canonical_id;

with old_members as (
    select * from `_scratch` where is_regrouped and group_id is not null
),
homes as (
    select
        claims.canonical_id as old_id,
        new_groups.canonical_id as new_id
    from (select
    stored.canonical_id,
    coalesce(if(moved.canonical_id is null, stored.rests_on, moved.rests_on), stored.int_id) as int_id,
    stored.commit_number,
    stored.first_seen
from `shop`.`person_id_anchors` as stored
left join `_scratch` as moved on stored.canonical_id = moved.canonical_id
) as claims
    inner join `_scratch` as labelled on claims.int_id = labelled.int_id
    inner join `_scratch` as new_groups on labelled.group_id = new_groups.group_id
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
    from `shop`.`person_id_members` as members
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
        from `_scratch` as edges
        inner join `_scratch` as end_1 on edges.int_1 = end_1.int_id
        inner join `_scratch` as end_2 on edges.int_2 = end_2.int_id
        where end_1.group_id != end_2.group_id and not (end_1.is_contested and end_2.is_contested)
    ) as broken_edges,
    0
    as overmerged_groups,
    old_totals.kept_ids + 2 as ids,
    old_totals.kept_identifiers + 7 as identifiers,
    7 as recomputed_identifiers,
    2 - old_totals.touched_ids + change_totals.retired_ids as new_ids,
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

select
    canonical_id,
    leader_int_id as int_id,
    cast(2 as int64) as commit_number,
    leader_first_seen as first_seen,
    cast(null as int64) as rests_on
from `_scratch`
where needs_anchor
union all
select
    canonical_id,
    int_id,
    commit_number,
    first_seen,
    rests_on
from `_scratch`;

select
    old_id,
    new_id,
    change,
    <timestamp> as changed_at
from `_scratch`;

`int_id` in (select listed.`int_id` from `_scratch` as listed);

int_1 in (select touched.int_id from `_scratch` as touched where touched.is_regrouped);
