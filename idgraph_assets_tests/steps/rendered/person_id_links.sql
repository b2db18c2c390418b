-- revision 3

with holdings as (
    select
        link.int_id,
        link.key_type,
        link.other_keys,
        named.canonical_id
    from (select evidence.*
from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (3, 5, 6)
    and (other_keys & 6) != 0) as evidence
left join `shop`.`person_id_outliers` as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
left join `shop`.`consent_refusals` as refusals on evidence.int_id = refusals.int_id
where
    outliers.int_id is null
    and refusals.int_id is null
    ) as link
    inner join (select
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
    and (other_keys & 104) != 0) as evidence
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
) = 1) as named on link.row_id = named.row_id
),
held as (
    select
        int_id,
        key_type,
        min(canonical_id) as canonical_id,
        logical_or((other_keys & 16) = 0) as is_held_off_devices
    from holdings
    group by int_id, key_type
    having min(holdings.canonical_id) = max(holdings.canonical_id)
),
sightings as (
    select
        link.int_id,
        count(distinct device.int_id) as devices,
        count(refusals.int_id) > 0 as is_refused
    from (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (3, 5, 6)
    and (other_keys & 16) != 0) as link
    inner join (select *
from (select *
from `shop`.`id_evidence`
where lone_date is null) as evidence
where
    key_type in (4)
    and (other_keys & 104) != 0) as device on link.row_id = device.row_id
    left join `shop`.`consent_refusals` as refusals on device.int_id = refusals.int_id
    group by link.int_id, device.key_type
),
spread as (
    select
        int_id,
        max(devices) as devices,
        logical_or(is_refused) as is_refused
    from sightings
    group by int_id
)
select
    held.canonical_id,
    held.key_type,
    dictionary.id,
    held.int_id,
    coalesce(spread.devices = 1 and not spread.is_refused, false) as is_on_one_device,
    coalesce(spread.is_refused, false) as is_refused
from held
inner join `shop`.`id_dictionary` as dictionary on held.int_id = dictionary.int_id
left join spread on held.int_id = spread.int_id
where held.is_held_off_devices or spread.devices = 1;
