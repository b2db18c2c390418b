-- attribution_paths: one row per conversion and session of its visitor in the look-back, or one without a session.
{% set day = 86400000000 %}
{% set age = 'unix_micros(conversions.converted_at) - unix_micros(sessions.started_at)' %}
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
    from {{ conversions }} as conversions
    where is_conversion{{ ' and ' ~ is_touched if is_touched }}
),

paths as (
    select
        conversions.*,
        sessions.session_id,
        coalesce(sessions.channel, 'Direct') as channel,
        coalesce(sessions.source, '(direct)') as source,
        if(sessions.session_id is null, '(none)', sessions.medium) as medium,
        sessions.campaign,
        coalesce({{ age }}, 0) as age
    from conversions
    left join {{ sessions }} as sessions
        on conversions.journey = sessions._owner and {{ age }} between 0 and {{ journeys.lookback_days * day }}
),

-- All models but last_touch pass over Direct, unless the whole path is.
judged as (
    select
        *,
        channel != 'Direct' or logical_and(channel = 'Direct') over (partition by conversion_id) as counts,
        row_number() over (partition by conversion_id order by age asc, session_id desc) = 1 as is_last,
        pow(0.5, age / {{ 7 * day }}) as weight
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
where counts or is_last
