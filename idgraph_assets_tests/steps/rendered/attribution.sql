-- revision 2

with conversions as (
    select
        property,
        event_id as conversion_id,
        event_name,
        transaction_id,
        purchase_date as conversion_date,
        purchased_at as converted_at,
        revenue,
        visitor_id,
        _owner as journey
    from (-- The same rows, each with its owner.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    property,
    event_id,
    event_name,
    transaction_id,
    purchase_date,
    purchased_at,
    revenue,
    is_conversion,
    session_id,
    coalesce(coalesce(
_id_of_person_id, _id_of_device_id,
    cast(null as string)
), session_id, event_id) as _owner,
    coalesce(
_id_of_person_id, _id_of_device_id,
    cast(null as string)
) as visitor_id
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    property,
    event_id,
    event_name,
    transaction_id,
    purchase_date,
    purchased_at,
    revenue,
    is_conversion,
    session_id
from `shop`.`ga4_conversions` as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 4, by_1.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
    left join `shop`.`device_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 4
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            if(by_2.key_type = 1, by_2.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(link_3.canonical_id, link_4.canonical_id, cast(null as string)) as _by_link,
        sessions.canonical_id as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_members` as by_2
        on earlier._id_2 = by_2.id
        and by_2.key_type = 1
    left join `shop`.`person_id_links` as link_3
        on earlier._id_3 = link_3.id and link_3.key_type = 5
        and not link_3.is_refused
    left join `shop`.`person_id_links` as link_4
        on earlier._id_4 = link_4.id and link_4.key_type = 6
        and not link_4.is_refused
    left join `shop`.`person_id_sessions` as sessions on earlier._session = sessions.session_id
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as conversions
    where is_conversion
),
paths as (
    select
        conversions.*,
        sessions.session_id,
        coalesce(sessions.channel, 'Direct') as channel,
        coalesce(sessions.source, '(direct)') as source,
        if(sessions.session_id is null, '(none)', sessions.medium) as medium,
        sessions.campaign,
        coalesce(unix_micros(conversions.converted_at) - unix_micros(sessions.started_at), 0) as age
    from conversions
    left join (-- The same rows, each with its owner.
select
    _id_1,
    _session,
    session_id,
    started_at,
    channel,
    source,
    medium,
    campaign,
    coalesce(coalesce(
_id_of_person_id, _id_of_device_id,
    cast(null as string)
), session_id) as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _session,
    session_id,
    started_at,
    channel,
    source,
    medium,
    campaign
from (-- A source's rows with their identifiers, normalized as the graph has them.
select
    *,
    if(is_consented, session_id, null) as _session
from (select
    *,
    if(_dropped_1 is null, _value_1, null) as _id_1
from (
    select
        *,
        case
    when _clean_1 = '' then 'empty'
    when regexp_contains(_clean_1, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
end
 as _dropped_1
    from (
        select
            *,
            _clean_1
 as _value_1
        from (
            select
                *,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_1)
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    else _text_1
end as _clean_1
            from (
                select
                    *,
                    'client_id' as _key_1,
                    if(
    unicode(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string)) between 33 and 126 and unicode(right(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string), 1)) between 33 and 126,
    cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string),
    regexp_replace(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from `shop`.`ga4_stored_sessions` as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as source_rows) as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 4, by_1.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
    left join `shop`.`device_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 4
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        sessions.canonical_id as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_sessions` as sessions on earlier._session = sessions.session_id
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as sessions
        on conversions.journey = sessions._owner and unix_micros(conversions.converted_at) - unix_micros(sessions.started_at) between 0 and 7776000000000
),
judged as (
    select
        *,
        channel != 'Direct' or logical_and(channel = 'Direct') over (partition by conversion_id) as counts,
        row_number() over (partition by conversion_id order by age asc, session_id desc) = 1 as is_last,
        pow(0.5, age / 604800000000) as weight
    from paths
),
placed as (
    select
        *,
        row_number() over (partition by conversion_id, counts order by age desc, session_id asc) as place,
        count(*) over (partition by conversion_id, counts) as touches,
        sum(weight) over (partition by conversion_id, counts) as weights
    from judged
)
select
    * except (age, counts, is_last, weight, place, touches, weights),
    cast(if(counts and place = 1, 1, 0) as float64) as first_touch,
    cast(if(is_last, 1, 0) as float64) as last_touch,
    cast(if(counts and place = touches, 1, 0) as float64) as last_non_direct,
    if(counts, 1 / touches, 0) as linear,
    case
        when not counts then 0
        when touches <= 2 then 1 / touches
        when place in (1, touches) then 2 / 5
        else 1 / (5 * (touches - 2))
    end as position,
    if(counts, weight / weights, 0) as time_decay
from placed
where counts or is_last;

with credited as (
    select
        paths.*,
        model,
        case model when 'first_touch' then paths.first_touch when 'last_touch' then paths.last_touch when 'last_non_direct' then paths.last_non_direct when 'linear' then paths.linear when 'position' then paths.position when 'time_decay' then paths.time_decay end as credit
    from `shop`.`attribution_paths` as paths
    cross join unnest(['first_touch', 'last_touch', 'last_non_direct', 'linear', 'position', 'time_decay']) as model
)
select
    model,
    conversion_id,
    converted_at,
    visitor_id,
    session_id,
    channel,
    source,
    medium,
    campaign,
    credit,
    credit * revenue as revenue,
    conversion_date,
    property,
    event_name,
    transaction_id
from credited
where credit > 0;

select
    conversion_date,
    model,
    channel,
    sum(credit) as conversions,
    sum(revenue) as revenue
from `shop`.`attribution`
group by conversion_date, model, channel;
