-- One row per key and set of tables: how many identifiers just those tables hold.
select
    key_type,
    {% for word in words %}
    word_{{ word }},
    {% endfor %}
    count(*) as identifiers
from {{ holdings }} as holdings
group by key_type{% for word in words %}, word_{{ word }}{% endfor %}
