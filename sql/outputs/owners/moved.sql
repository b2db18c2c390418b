-- The kept rows with an identifier or a session that may now be another's.
with moved as (
    {% include 'identity/touched/moved_values.sql' %}

)

select _row from {{ kept }}
where _session_key in (select news.int_id from {{ news }} as news)
{% for column in sources | sum(attribute='identifiers', start=[]) | unique %}
union all
select _row from {{ kept }}
where {{ column }} in (select moved.id from moved)
{% endfor %}
