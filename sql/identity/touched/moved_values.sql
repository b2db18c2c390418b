select id
from {{ table('id_dictionary') }}
where int_id in (select news.int_id from {{ news }} as news)
