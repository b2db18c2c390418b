-- One row per key and set of tables: how many identifiers just those tables hold.
{% from 'identity/macros.sql' import table_word %}
select
    key_type,
    {% for word in words %}
    word_{{ word }},
    {% endfor %}
    count(*) as identifiers
from (
    select min(key_type) as key_type{% for word in words %}, {{ table_word(word) }} as word_{{ word }}{% endfor %}

    from {{ table('id_evidence') }}
    group by int_id
) as held
group by key_type{% for word in words %}, word_{{ word }}{% endfor %}
