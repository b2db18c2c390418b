-- revision 1

select
    key_type,
    word_0,
    count(*) as identifiers
from (-- id_holdings: one row per identifier, with the tables that hold it as bits.
select
    int_id,
    bit_or(if(table_id between 0 and 61, cast(1 as int64) << (table_id - 0), 0)) as word_0,
    min(key_type) as key_type
from `shop`.`id_evidence`
group by int_id) as holdings
group by key_type, word_0;

with memberships as (
    select
        -1 as table_id,
        group_id,
        key_type
    from `shop`.`device_id_members`
    union all
    select
        listed.table_id,
        members.group_id,
        members.key_type
    from `shop`.`device_id_members` as members
    inner join (select
    table_sets.table_set,
    table_id
from (select distinct table_set from `shop`.`device_id_members` as holders) as table_sets
cross join unnest([1, 4]) as table_id
where ((cast(split(table_sets.table_set, ',')[safe_offset(div(table_id, 62))] as int64) >> mod(table_id, 62)) & 1) = 1) as listed on members.table_set = listed.table_set
),
group_sizes as (
    select
        table_id,
        (if(key_type = 4, 1, 0)) as size_4
    from memberships
),
shapes as (
    select
        table_id,
        size_4,
        count(*) as ids
    from group_sizes
    group by table_id, size_4
),
sizes as (
    select
        shapes.table_id as table_id,
        key_type,
        case key_type when 4 then shapes.size_4 end as key_values,
        shapes.ids
    from shapes
    cross join unnest([4]) as key_type
)
select
    table_id,
    key_type,
    key_values,
    cast(sum(ids) as int64) as ids
from sizes
group by table_id, key_type, key_values;

with memberships as (
    select
        -1 as table_id,
        group_id,
        key_type
    from `shop`.`person_id_members`
    union all
    select
        listed.table_id,
        members.group_id,
        members.key_type
    from `shop`.`person_id_members` as members
    inner join (select
    table_sets.table_set,
    table_id
from (select distinct table_set from `shop`.`person_id_members` as holders) as table_sets
cross join unnest([1, 2, 3, 4]) as table_id
where ((cast(split(table_sets.table_set, ',')[safe_offset(div(table_id, 62))] as int64) >> mod(table_id, 62)) & 1) = 1) as listed on members.table_set = listed.table_set
),
group_sizes as (
    select
        table_id,
        sum(if(key_type = 1, 1, 0)) as size_1,
        sum(if(key_type = 2, 1, 0)) as size_2
    from memberships
    group by table_id, group_id
),
shapes as (
    select
        table_id,
        size_1,
        size_2,
        count(*) as ids
    from group_sizes
    group by table_id, size_1, size_2
),
sizes as (
    select
        shapes.table_id as table_id,
        key_type,
        case key_type when 1 then shapes.size_1 when 2 then shapes.size_2 end as key_values,
        shapes.ids
    from shapes
    cross join unnest([1, 2]) as key_type
)
select
    table_id,
    key_type,
    key_values,
    cast(sum(ids) as int64) as ids
from sizes
group by table_id, key_type, key_values;

with several_names as (
    select 0 as group_id, 0 as size from unnest([0]) as nothing where false
),
large as (
    select group_id, key_type, count(*) as size
    from `shop`.`person_id_members`
    where key_type in (1, 2)
    group by group_id, key_type
    having count(*) > 10
),
doubtful as (
    select large.group_id, case large.key_type when 1 then 'customer_id' when 2 then 'email' end as key_name, large.size
    from large
    union all
    select group_id, cast(null as string) as key_name, size from several_names
)
select
    count(distinct doubtful.group_id) over (partition by doubtful.key_name is null) as ids,
    doubtful.key_name,
    doubtful.size,
    members.canonical_id as example
from doubtful
inner join `shop`.`person_id_members` as members on doubtful.group_id = members.int_id
qualify row_number() over (partition by doubtful.key_name is null order by doubtful.size desc, members.canonical_id asc, doubtful.key_name asc) = 1
order by doubtful.key_name is null;

select
    cast(coalesce(sum(if(event_date = <date>, event_count, 0)), 0) as int64) as events,
    cast(coalesce(sum(if(event_date = <date> and (false or id_2 is not null), event_count, 0)), 0) as int64) as logins,
    cast(coalesce(sum(if(event_date < <date>, event_count, 0)), 0) as int64) as earlier_events,
    cast(coalesce(sum(if(event_date < <date> and (false or id_2 is not null), event_count, 0)), 0) as int64) as earlier_logins
from `shop`.`ga4_identifiers`
where event_date >= <date>;

<rows of day, table_name, key_name, distinct_identifiers>;

with counts as (
    select
        'id_dictionary' as step,
        key_name,
        count(*) as distinct_identifiers
    from `shop`.`id_dictionary`
    group by key_name
    union all
    select
        'device_id_outliers' as step,
        key_name,
        count(*) as distinct_identifiers
    from `shop`.`device_id_outliers`
    group by key_name
    union all
    select
        'device_id_lookup' as step,
        case key_type when 4 then 'client_id' end as key_name,
        count(*) as distinct_identifiers
    from `shop`.`device_id_members`
    group by key_type
    union all
    select
        'person_id_outliers' as step,
        key_name,
        count(*) as distinct_identifiers
    from `shop`.`person_id_outliers`
    group by key_name
    union all
    select
        'person_id_lookup' as step,
        case key_type when 1 then 'customer_id' when 2 then 'email' end as key_name,
        count(*) as distinct_identifiers
    from `shop`.`person_id_members`
    group by key_type
    union all
    select
        'person_id_connections' as step,
        case members.key_type when 4 then 'client_id' end as key_name,
        count(*) as distinct_identifiers
    from `shop`.`device_id_members` as members
    inner join `shop`.`person_id_connections` as connections on members.canonical_id = connections.attached_id
    where connections.is_attached
    group by members.key_type
)
select
    <date> as `day`,
    step,
    key_name,
    cast(sum(distinct_identifiers) as int64) as distinct_identifiers
from counts
group by step, key_name;

<rows of from_table, total_distinct, distinct_client_id, time>;

<rows of from_table, total_distinct, distinct_with_client_id, histogram_client_id, time>;

<rows of from_table, total_distinct, distinct_customer_id, distinct_email, time>;

<rows of from_table, total_distinct, distinct_with_customer_id, distinct_with_email, histogram_customer_id, histogram_email, time>;

<rows of name, value, revision>;

<state entries>;

select * from `shop`.`idgraph_state`;

`day` in (<date>);
