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
    from `shop`.`device_id_members`
),
listed as (
    select * from held
)
select
    canonical_id,
    int_id,
    case key_type when 4 then 'client_id' end as key_name,
    id,
    role,
    timestamp_micros(first_seen) as first_seen_at,
    timestamp_micros(last_seen) as last_seen_at
from listed;

select
    canonical_id,
    coalesce(
        __native__('arg_min({0}, {1}, {2}) filter (where {0} is not null)', if(key_name = 'client_id', id, null), create_sort_key(last_seen_at, 'desc nulls last', id, 'asc nulls last'), 100),
        []
    ) as `client_id`
from `shop`.`device_id_identifiers`
group by canonical_id;

with evidence as (
    select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (4)
    and (other_keys & 16) != 0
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
        other.key_type in (4)
        or (false and not false)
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
            when false then 'linked'
            when false then 'attached'
            when false then 'attached'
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
left join `shop`.`device_id_outliers` as end_1 on directed.int_1 = end_1.int_id
left join `shop`.`device_id_outliers` as end_2 on directed.int_2 = end_2.int_id
qualify row_number() over (partition by directed.int_1, directed.int_2 order by directed.degree desc, directed.z_score desc) = 1;
