-- id_evidence: one row per identifier of each distinct source row and day. Times are microseconds.
{% from 'macros/lookups.sql' import number_of %}
select
    seen.table_id,
    seen.batch_date,
    seen.row_id,
    seen.seen_date,
    {{ number_of('seen.key_name', key_types) }} as key_type,
    dictionary.int_id,
    seen.other_keys,
    seen.row_count,
    seen.first_seen,
    seen.last_seen,
    seen.person_name,
    seen.is_past,
    seen.fingerprint,
    if(
        seen.other_keys = 0 and seen.person_name is null and seen.key_name in ({{ cookies | literals or "''" }}),
        if(seen.table_id = {{ ga4_table_id }}, seen.batch_date, {{ undated | literal }}),
        null
    ) as lone_date
from {{ values }} as seen
inner join {{ dictionary }} as dictionary on seen.key_name = dictionary.key_name and seen.id = dictionary.id
