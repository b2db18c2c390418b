-- A source's rows that its stored evidence lacks.
select offered.*
from {{ offered }} as offered
left join (
    select fingerprint from {{ table('id_evidence') }} where table_id = {{ table_id }}
) as stored on offered.fingerprint = stored.fingerprint
where stored.fingerprint is null
