-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
-- each key that the rest of the row holds. `cells` are identity.evidence.dictionary.Cell.
{% from 'macros/lookups.sql' import number_of %}
with filled_rows as (
    select
        {% for cell in cells %}
        {% set n = cell.number %}
        -- A value that an earlier column of the same key holds too counts once.
        if(
            false{% for earlier in cell.twins %} or (_key_{{ earlier }} = _key_{{ n }} and _id_{{ earlier }} = _id_{{ n }}){% endfor %},
            null,
            _id_{{ n }}
        ) as _once_{{ n }},
        _key_{{ n }},
        _dropped_{{ n }},
        {% if cell.list %}
        if(strpos({{ cell.list.column }}, {{ cell.list.separator | literal }}) > 0, {{ cell.list.column }}, null) as _list_{{ n }},
        {% endif %}
        {% endfor %}
        {{ table_id }} as table_id,
        {{ '_trait_name' if reading.has_names else 'cast(null as string)' }} as person_name,
        {{ 'is_past' if reading.has_past else 'false' }} as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        -- An odd fingerprint has the row read again each time: the evidence alone may not say what it gave.
        fingerprint + if(
            {{ 'is_past' if reading.has_past else 'false' }}
            {% for cell in cells %}
            or {{ 'true' if cell.list else '_dropped_%d is not null' % cell.number }}
            {% endfor %},
            1,
            0
        ) as fingerprint
    from ({{ reading.identified }}) as read_rows
    where false{% for cell in cells %} or coalesce(_id_{{ cell.number }}, _dropped_{{ cell.number }}) is not null{% endfor %}

),

numbered_rows as (
    select
        *,
        {% for cell in cells %}
        if(
            _once_{{ cell.number }} is null{{ ' and _list_' ~ cell.number ~ ' is null' if cell.list }},
            0,
            cast(1 as int64) << ({{ cell.key_type or number_of('_key_' ~ cell.number, key_types) }})
        ) as _bit_{{ cell.number }},
        {% endfor %}
        {{ first_row_id }} + {{ row_id_step }} * (place - 1) as row_id
    from ({{ engine.with_place('filled_rows', 'cast(fingerprint as string)') }}) as placed_rows
),

row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell {% for cell in cells %}when {{ cell.number }} then _key_{{ cell.number }} {% endfor %}end as key_name,
        case cell {% for cell in cells %}when {{ cell.number }} then _once_{{ cell.number }} {% endfor %}end as id,
        case cell {% for cell in cells %}when {{ cell.number }} then _dropped_{{ cell.number }} {% endfor %}end as dropped_for,
        case cell
            {% for cell in cells %}
            when {{ cell.number }} then 0{% for other in cell.others %} | _bit_{{ other }}{% endfor %}

                {{ '| if(_list_%d is null, 0, _bit_%d)' % (cell.number, cell.number) if cell.list }}
            {% endfor %}
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
        {% if has_lists %}
        , cell
        , case cell when 0 then cast(null as string) {% for cell in cells if cell.list %}when {{ cell.number }} then _list_{{ cell.number }} {% endfor %}end as listed
        {% endif %}
    from numbered_rows
    cross join unnest([{{ cells | map(attribute='number') | join(', ') }}]) as cell
)

select * from row_values
where id is not null or dropped_for is not null{{ ' or listed is not null' if has_lists }}
