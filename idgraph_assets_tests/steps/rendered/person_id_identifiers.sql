-- revision 1

with held as (
    select
        canonical_id,
        int_id,
        key_type,
        id,
        'merged' as role,
        first_seen,
        last_seen
    from `shop`.`person_id_members`
    union all
    select
        connections.canonical_id,
        members.int_id,
        members.key_type,
        members.id,
        'attached' as role,
        members.first_seen,
        members.last_seen
    from `shop`.`person_id_connections` as connections
    inner join `shop`.`device_id_members` as members on connections.attached_id = members.canonical_id
    where connections.is_attached
),
row_owners as (
    select
        evidence.row_id,
        held.canonical_id
    from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2, 4)
    and (other_keys & 104) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as evidence
    inner join held on evidence.int_id = held.int_id
    qualify row_number() over (
        partition by evidence.row_id order by case evidence.key_type when 1 then 1 when 2 then 2 when 4 then 3 end, held.id
    ) = 1
),
listed as (
    select * from held
    union all
    select
        row_owners.canonical_id,
        evidence.int_id,
        evidence.key_type,
        dictionary.id,
        'linked' as role,
        min(evidence.first_seen) as first_seen,
        max(evidence.last_seen) as last_seen
    from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (3, 5, 6)
    and (other_keys & 22) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as evidence
    inner join row_owners on evidence.row_id = row_owners.row_id
    inner join `shop`.`id_dictionary` as dictionary on evidence.int_id = dictionary.int_id
    left join `shop`.`person_id_links` as links on evidence.int_id = links.int_id
    where links.canonical_id is null or links.canonical_id = row_owners.canonical_id
    group by row_owners.canonical_id, evidence.int_id, evidence.key_type, dictionary.id
)
select
    canonical_id,
    int_id,
    case key_type when 1 then 'customer_id' when 2 then 'email' when 4 then 'client_id' when 3 then 'phone' when 5 then 'gclid' when 6 then 'order_id' end as key_name,
    id,
    role,
    timestamp_micros(first_seen) as first_seen_at,
    timestamp_micros(last_seen) as last_seen_at
from listed;

select
    canonical_id,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'customer_id', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `customer_id`,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'email', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `email`,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'client_id', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `client_id`,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'phone', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `phone`,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'gclid', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `gclid`,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'order_id', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `order_id`
from `shop`.`person_id_identifiers`
group by canonical_id;

with evidence as (
    select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2, 4, 3, 5, 6)
    and (other_keys & 126) != 0
),
neighbours as (
    select distinct
    own.int_id,
    own.key_type,
    other.key_type as toward_type,
    other.int_id as neighbour
from evidence as own
inner join evidence as other on own.row_id = other.row_id
where
    own.int_id != other.int_id
    and (
        other.key_type in (1, 2)
        or (other.key_type in (4) and not own.key_type in (4))
    )
),
degrees as (
    select
        int_id,
        toward_type,
        count(*) as degree,
        avg(ln(count(*))) over (partition by key_type, toward_type) as mean,
        stddev_pop(ln(count(*))) over (partition by key_type, toward_type) as deviation
    from neighbours
    group by int_id, key_type, toward_type
),
directed as (
    select
        least(neighbours.int_id, neighbours.neighbour) as int_1,
        greatest(neighbours.int_id, neighbours.neighbour) as int_2,
        case
            when neighbours.key_type in (3, 5, 6) then 'linked'
            when neighbours.key_type in (4) then 'attached'
            when neighbours.toward_type in (4) then 'attached'
            else 'merged'
        end as role,
        degrees.degree,
        if(degrees.deviation > 1e-9, round((ln(degrees.degree) - degrees.mean) / degrees.deviation, 4), 0) as z_score
    from neighbours
    inner join degrees on neighbours.int_id = degrees.int_id and neighbours.toward_type = degrees.toward_type
)
select
    directed.int_1,
    directed.int_2,
    directed.role,
    directed.degree,
    directed.z_score,
    if(
        'edges' in (end_1.loses, end_2.loses) or (directed.role = 'attached' and coalesce(end_1.loses, end_2.loses) is not null),
        'Outlier',
        'Normal'
    ) as status
from directed
left join `shop`.`person_id_outliers` as end_1 on directed.int_1 = end_1.int_id
left join `shop`.`person_id_outliers` as end_2 on directed.int_2 = end_2.int_id
qualify row_number() over (partition by directed.int_1, directed.int_2 order by directed.degree desc, directed.z_score desc) = 1;
