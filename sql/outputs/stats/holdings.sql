-- id_holdings: one row per identifier, with the tables that hold it as bits.
{% from 'identity/macros.sql' import table_word %}
select
    int_id,
    {% for word in words %}
    {{ table_word(word) }} as word_{{ word }},
    {% endfor %}
    min(key_type) as key_type
from {{ table('id_evidence') }}
{% if among %}
where int_id in (select among.int_id from {{ among }} as among)
{% endif %}
group by int_id
