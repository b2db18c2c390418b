-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
-- else of its device. Every join is to a unique key, so the rows stay as many as they were. `levels` are outputs.enrichment.Level.
{% from 'macros/lookups.sql' import number_of %}
with with_0 as (
    select * from {{ identified }} as identified
){% for level in levels %},

found_{{ loop.index }} as (
    select
        earlier.*,
        coalesce(
            {% for slot, key_type in level.by_trust %}
            {% if (slot, key_type) == level.named_slots | first | default(none) %}
            {% for named, _ in level.named_slots %}namesake_{{ named }}.canonical_id, {% endfor %}

            {% endif %}
            if(by_{{ slot }}.key_type = {{ key_type }}, by_{{ slot }}.canonical_id, null),
            {% endfor %}
            cast(null as string)
        ) as _by_key,
        coalesce({% for slot, _ in level.link_slots %}link_{{ slot }}.canonical_id, {% endfor %}cast(null as string)) as _by_link,
        {% for slot in level.judged_slots %}
        outlier_{{ slot }}.id is not null as _is_outlier_{{ slot }},
        {% endfor %}
        {{ 'sessions.canonical_id' if level.sessions else 'cast(null as string)' }} as _by_session,
        coalesce({% for device in level.devices %}via_{{ device }}.canonical_id, {% endfor %}cast(null as string)) as _by_device
    from with_{{ loop.index0 }} as earlier
    {% for slot, key_type in level.slots.items() %}
    {# A row that a more trusted key has named needs no further search. #}
    {% set trusted = (level.slots.items() | list)[:loop.index0] | selectattr(1) | map('first') | list if key_type else [] %}
    left join {{ level.members }} as by_{{ slot }}
        {% if trusted %}
        on if(by_{{ trusted | join('.id is null and by_') }}.id is null, earlier._id_{{ slot }}, null) = by_{{ slot }}.id
        {% else %}
        on earlier._id_{{ slot }} = by_{{ slot }}.id
        {% endif %}
        and by_{{ slot }}.key_type = {{ key_type or number_of('earlier._key_' ~ slot, level.key_types) }}
    {% endfor %}
    {% for slot, key_type in level.named_slots %}
    left join (
        select distinct stand_ins.id, stand_ins.person_name, members.canonical_id
        from {{ level.stand_ins }} as stand_ins
        inner join {{ level.members }} as members on stand_ins.stand_in = members.int_id
        where stand_ins.key_type = {{ key_type }}
    ) as namesake_{{ slot }}
        on earlier._id_{{ slot }} = namesake_{{ slot }}.id and earlier._trait_name = namesake_{{ slot }}.person_name
    {% endfor %}
    {% for slot, key_type in level.link_slots %}
    left join {{ level.links }} as link_{{ slot }}
        on earlier._id_{{ slot }} = link_{{ slot }}.id and link_{{ slot }}.key_type = {{ key_type }}
        {{ 'and not link_%d.is_refused' % slot if level.heeds_refusals }}
    {% endfor %}
    {% for slot, key in level.judged_slots.items() %}
    left join {{ level.outliers }} as outlier_{{ slot }}
        on earlier._id_{{ slot }} = outlier_{{ slot }}.id and outlier_{{ slot }}.key_name = {{ key | literal }} and outlier_{{ slot }}.loses = 'edges'
    {% endfor %}
    {% if level.sessions %}
    left join {{ level.sessions }} as sessions on earlier._session = sessions.session_id
    {% endif %}
    {% for device in level.devices %}
    left join {{ level.connections }} as via_{{ device }}
        on earlier._id_of_{{ device }} = via_{{ device }}.attached_id and via_{{ device }}.is_attached
    {% endfor %}
),

{# They differ only in a row that has a shared email and no name, which does not count as holding its link. #}
{% set by_key = 'if(_trait_name is null and _by_key != _by_link, null, _by_key)' if level.named_slots else '_by_key' %}
with_{{ loop.index }} as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce({{ by_key }}, _by_link, _by_session, _by_device) as _id_of_{{ level.name }},
        case
            when {{ by_key }} is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_{{ level.name }}
    from found_{{ loop.index }}
){% endfor %}


select * from with_{{ levels | length }}
