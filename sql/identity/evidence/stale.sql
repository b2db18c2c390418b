{# The condition for stored rows that these readings replace, or whose table has left the config. #}
{{ 'table_id in (' ~ gone | join(', ') ~ ')' if gone else 'false' }}
{% for reading in readings %}
or (
    table_id = {{ table_ids[reading.name] }}
    {% if reading.days is not none %}
    and batch_date in ({{ reading.days | literals or 'null' }})
    {% elif reading.since %}
    and (batch_date >= {{ reading.since | literal }} or batch_date is null)
    {% endif %}
    {% if reading.offered and spares_unchanged %}
    and fingerprint not in (select offered.fingerprint from {{ reading.offered }} as offered)
    {% endif %}
)
{% endfor %}
