-- The transaction IDs that have, or may have had, an event on the days that changed.
select transaction_id from {{ table('ga4_conversion_days') }}
where {{ is_changed }}
{% if days %}
union distinct
select transaction_id from {{ table('ga4_conversions') }}
where _first_date <= {{ days | max | literal }} and _last_date >= {{ days | min | literal }}
{% endif %}
