-- revision 3

with signed_rows as (
    select
    evidence.row_id,
    members.int_id,
    members.canonical_id,
    members.id
from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (1, 2)
    and (other_keys & 16) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as evidence
inner join `shop`.`person_id_members` as members on evidence.int_id = members.int_id
where evidence.int_id not in (select outliers.int_id from `shop`.`person_id_outliers` as outliers)
qualify row_number() over (
    partition by evidence.row_id order by case evidence.key_type when 1 then 1 when 2 then 2 end, members.id
) = 1
),
named_rows as (
    select row_id, canonical_id, id from signed_rows
    union all
    select
        evidence.row_id,
        min(links.canonical_id) as canonical_id,
        min(links.id) as id
    from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (3, 5, 6)
    and (other_keys & 16) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as evidence
    inner join `shop`.`person_id_links` as links on evidence.int_id = links.int_id
    where links.is_on_one_device and evidence.row_id not in (select signed_rows.row_id from signed_rows)
    group by evidence.row_id
    having count(distinct links.canonical_id) = 1
),
devices as (
    select
        'device_id' as attached_name,
        canonical_id as attached_id,
        int_id
    from `shop`.`device_id_members`
    where group_id not in (
        select members.group_id
        from `shop`.`device_id_members` as members
        inner join `shop`.`person_id_outliers` as outliers on members.int_id = outliers.int_id
    )
),
pairs as (
    select
        named_rows.canonical_id,
        devices.attached_name,
        devices.attached_id,
        count(distinct coalesce(evidence.seen_date, <date>)) as strength,
        min(evidence.first_seen) as first_seen,
        max(evidence.last_seen) as last_seen,
        min(named_rows.id) as smallest_value,
        logical_or(evidence.table_id = 0) as is_overridden
    from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (4)
    and (other_keys & 110) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as evidence
    inner join named_rows on evidence.row_id = named_rows.row_id
    inner join devices on evidence.int_id = devices.int_id
    group by named_rows.canonical_id, devices.attached_name, devices.attached_id
),
compared as (
    select
        *,
        max(strength) over (partition by attached_id) as max_strength,
        sum(strength) over (partition by attached_id) as total_strength,
        row_number() over (
            partition by attached_id
            order by is_overridden desc, strength desc, last_seen desc, smallest_value asc, canonical_id asc
        ) = 1 as is_strongest
    from pairs
)
select
    canonical_id,
    attached_id,
    strength,
    max_strength,
    is_strongest,
    is_strongest and (is_overridden or strength / total_strength > cast('0.8' as float64)) as is_attached,
    attached_name,
    timestamp_micros(first_seen) as first_seen_at,
    timestamp_micros(last_seen) as last_seen_at
from compared;
