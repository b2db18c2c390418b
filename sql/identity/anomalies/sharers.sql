-- One row per contact value and merged key of which it joins more than a few values: how many of those have no name.
-- The named ones count as one, since names settle whether they are. So do the values that one row lists.
{% from 'identity/macros.sql' import source_rows %}
{% from 'macros/lookups.sql' import is_among %}
{% set contacts = dict(plan.named, **plan.contacts) %}
select
    int_id,
    toward_type,
    countif(not is_named) + if(logical_or(is_named), 1, 0) as sharers,
    logical_or(is_named) as has_names
from (
    select int_id, toward_type, logical_or(is_named) as is_named
    from (
        select
            own.int_id,
            other.key_type as toward_type,
            min(dictionary.id) as sharer,
            {{ 'count(named.row_id) > 0' if names else 'false' }} as is_named
        from {{ degrees }} as degrees
        inner join ({{ source_rows(plan, contacts, plan.merged) }}) as own on degrees.int_id = own.int_id
        inner join ({{ source_rows(plan, plan.merged, contacts) }}) as other
            on own.row_id = other.row_id and degrees.toward_type = other.key_type
        inner join {{ table('id_dictionary') }} as dictionary on other.int_id = dictionary.int_id
        {% if names %}
        left join {{ names.rows }} as named
            on own.row_id = named.row_id and own.int_id = named.int_id and coalesce(named.person_name, named.account_name) is not null
        {% endif %}
        where degrees.degree > {{ few }} and own.int_id != other.int_id and not {{ is_among('degrees.key_type', plan.accounts) }}
        group by own.int_id, other.key_type, own.row_id
    ) as by_row
    group by int_id, toward_type, sharer
) as by_sharer
group by int_id, toward_type
