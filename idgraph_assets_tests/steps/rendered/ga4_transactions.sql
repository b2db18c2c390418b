-- revision 2

with reported as (
    select * from `shop`.`ga4_conversion_days`
    where event_name = 'purchase'
),
reported_again as (
    select
        transaction_id,
        min(event_date) as first_date,
        max(event_date) as last_date
    from `shop`.`ga4_conversion_days`
    where transaction_id is not null
    group by transaction_id
    having count(*) > 1
),
repeats as (
    select event_id from reported
    where transaction_id in (select reported_again.transaction_id from reported_again)
    qualify
        (user_pseudo_id is not null and row_number() over (partition by property, transaction_id, user_pseudo_id order by event_timestamp, event_id) > 1)
        or (amount is not null and row_number() over (partition by property, transaction_id, cast(amount as numeric) order by event_timestamp, event_id) > 1)
),
purchases as (
    select reported.*
    from reported
    left join repeats on reported.event_id = repeats.event_id
    where repeats.event_id is null
),
refunds as (
    select
        purchases.event_id,
        cast(abs(refund.amount) as numeric) as amount
    from `shop`.`ga4_conversion_days` as refund
    inner join purchases on refund.property = purchases.property and refund.transaction_id = purchases.transaction_id
    where refund.event_name = 'refund'
    qualify row_number() over (
        partition by refund.event_id
        order by
            purchases.event_timestamp > refund.event_timestamp,
            abs(unix_micros(refund.event_timestamp) - unix_micros(purchases.event_timestamp)),
            purchases.event_id
    ) = 1
),
refunded as (
    select
        event_id,
        sum(amount) as amount,
        logical_or(refunds.amount is null) as is_whole
    from refunds
    group by event_id
),
counted as (
    select
        kept.* except (amount),
        cast(coalesce(if(kept.event_name = 'purchase', kept.amount, null), 0) as numeric) as revenue,
        coalesce(if(refunded.is_whole, cast(kept.amount as numeric), refunded.amount), 0) as refunded,
        reported_again.first_date as _first_date,
        reported_again.last_date as _last_date
    from (
        select * from purchases
        union all
        select * from `shop`.`ga4_conversion_days`
        where event_name != 'purchase' and is_conversion
    ) as kept
    left join refunded on kept.event_id = refunded.event_id
    left join reported_again on kept.transaction_id = reported_again.transaction_id
)
select
    * except (event_date, event_timestamp, revenue, refunded),
    event_date as purchase_date,
    event_timestamp as purchased_at,
    cast(revenue as float64) as revenue,
    cast(refunded as float64) as refunded,
    cast(counted.revenue - counted.refunded as float64) as net_revenue
from counted;

select property, transaction_id, event_id, session_id, user_pseudo_id, purchase_date, purchased_at, revenue, refunded, net_revenue
from (select * from `shop`.`ga4_conversions` where event_name = 'purchase') as purchases;
