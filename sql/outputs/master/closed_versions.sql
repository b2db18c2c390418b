-- The current versions that end now: their ID is gone, or a watched attribute has changed.
select history.* replace ({{ now | literal }} as valid_to)
from {{ history }} as history
{% if id | lower in stored %}
left join {{ master }} as master on history.{{ id | quote }} = master.{{ id | quote }}
{% endif %}
where
    history.valid_to is null
    {% if news %}
    and history.{{ id | quote }} in (select news.old_id from {{ news }} as news)
    {% endif %}
    {% if id | lower in stored %}
    and (
        master.{{ id | quote }} is null
        {% for column in compared %}
        {% set name = column.name | quote %}
        {% set is_stored = column.name | lower in stored %}
        {% if column.repeated and is_stored %}
        or to_json_string(master.{{ name }}) != to_json_string(coalesce(history.{{ name }}, []))
        {% elif column.repeated %}
        or array_length(master.{{ name }}) > 0
        {% elif is_stored %}
        or master.{{ name }} is distinct from history.{{ name }}
        {% else %}
        or master.{{ name }} is not null
        {% endif %}
        {% endfor %}
    )
    {% endif %}
