-- ga4_session_days: one row per session and day.
{% from 'macros/lookups.sql' import session_key %}
{% from 'macros/types.sql' import as_text %}
{% set order = ['event_timestamp', 'batch_page_id', 'batch_ordering_id', 'batch_event_index', 'event_id'] %}
{% macro first(value, direction='asc') -%}
{% set keys = [] %}
{% for column in order %}{% set _ = keys.append((column, direction)) %}{% endfor %}
{{ engine.first_value(value, keys) }}
{%- endmacro %}
with session_events as (
    select
        property,
        event_date,
        session_id,
        user_pseudo_id,
        event_name,
        {{ order | join(', ') }},
        source,
        medium,
        campaign,
        coalesce(source, '') not in ('', '(not set)') as has_source,
        ({{ rows.session }}) is not null as is_consented,
        {% for name in ['page', 'ga4_channel', 'device_category', 'country'] %}
        nullif({{ as_text(*columns[name]) }}, '') as {{ name }},
        {% endfor %}
        {{ as_text(*columns.engaged) }} in ('1', 'true') as is_flagged,
        safe_cast({{ columns.engagement[0] }} as float64) as milliseconds
    from {{ rows.relation }} as events
    where {{ condition }} and session_id is not null and not is_duplicate
)

select
    property,
    event_date,
    session_id,
    {{ session_key('session_id') }} as session_key,
    user_pseudo_id,
    min(event_timestamp) as started_at,
    max(event_timestamp) as ended_at,
    count(*) as events,
    count(if(event_name in ('page_view', 'screen_view'), 1, null)) as page_views,
    -- Whole numbers add up the same in any order.
    cast(sum(cast(if(milliseconds between 0 and 1e10, floor(milliseconds), 0) as int64)) as int64) as milliseconds,
    coalesce(logical_or(is_flagged), false) as is_flagged,
    logical_and(is_consented) as is_consented,
    {{ first('if(has_source, struct(source as source, medium as medium, campaign as campaign), null)') }} as touch,
    {{ first('page') }} as landing_page,
    {{ first('page', 'desc') }} as exit_page,
    {% for name in ['ga4_channel', 'device_category', 'country'] %}
    {{ first(name) }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from session_events
group by property, event_date, session_id, user_pseudo_id
