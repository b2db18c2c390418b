-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    ({{ engine.fingerprint([table_id, 'whole_row']) }} | 1) - 1 as fingerprint
from {{ rows }} as whole_row
