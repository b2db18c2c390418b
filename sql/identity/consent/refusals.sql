-- consent_refusals: one row per identifier whose latest answer, now or at an earlier run, is a refusal.
{% from 'macros/types.sql' import as_micros %}
{% from 'macros/values.sql' import with_identifiers %}
with consent_rows as (
    {{ with_identifiers('(' ~ answers ~ ')', slots) }}
),

answers as (
    {% for slot in slots %}
    select
        _key_{{ loop.index }} as key_name,
        _id_{{ loop.index }} as id,
        _is_granted as is_granted,
        _is_blank as is_blank,
        {{ as_micros(*time) if time else 'cast(null as int64)' }} as answered_at
    from consent_rows
    where _is_granted is not null
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Most have only ever granted.
refusers as (
    select id from answers where not is_granted
    {% if stored %}
    union distinct
    select id
    from {{ table('id_dictionary') }}
    where int_id in (select stored.int_id from {{ stored }} as stored)
    {% endif %}
),

-- At the same time a refusal beats a grant.
latest as (
    select
        dictionary.int_id,
        answers.answered_at,
        logical_or(not answers.is_granted) as is_refused,
        logical_or(not answers.is_granted and not answers.is_blank) as is_stated,
        count(if(answers.is_granted and not answers.is_blank, 1, null)) as grants
    from answers
    inner join {{ table('id_dictionary') }} as dictionary on answers.key_name = dictionary.key_name and answers.id = dictionary.id
    where answers.id in (select refusers.id from refusers)
    group by dictionary.int_id, answers.answered_at
    qualify row_number() over (partition by dictionary.int_id order by answers.answered_at is null asc, answers.answered_at desc) = 1
),

refusals as (
    select
        int_id,
        answered_at as refused_at,
        grants,
        if(is_stated, {{ condition | literal }}, null) as stated_under
    from latest
    where is_refused
    {% if stored %}
    union all
    select
        stored.int_id,
        stored.refused_at,
        stored.grants,
        stored.stated_under
    from {{ stored }} as stored
    left join latest on stored.int_id = latest.int_id and not latest.is_refused
    where not case
        when latest.int_id is null then false
        when latest.answered_at is distinct from stored.refused_at
            then coalesce(latest.answered_at > stored.refused_at, stored.refused_at is null)
        -- The times tell nothing, so a grant that was not there before is the later one.
        when stored.refused_at is null then latest.grants > stored.grants
        -- A refusal that came from a blank, or from a mistaken condition, is put right in place.
        else latest.grants > stored.grants and ({{ is_refresh | literal }} or stored.stated_under is distinct from {{ condition | literal }})
    end
    {% endif %}
)

select *
from refusals
qualify row_number() over (
    partition by int_id
    order by refused_at is null asc, refused_at desc, grants desc, coalesce(stated_under = {{ condition | literal }}, false) desc
) = 1
