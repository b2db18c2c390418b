-- A version from now on for each master row that has no current one.
select
    master.*,
    {{ now | literal }} as valid_from,
    cast(null as timestamp) as valid_to
from {{ master }} as master
{% if id | lower in stored %}
left join {{ history }} as history on master.{{ id | quote }} = history.{{ id | quote }} and history.valid_to is null
where
    history.valid_from is null
    {% if news %}
    and master.{{ id | quote }} in (select news.old_id from {{ news }} as news)
    {% endif %}
{% endif %}
