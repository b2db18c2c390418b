-- One row: DuckDB records no modified time, so this stands in for it.
select
    count(*) as row_count,
    sum({{ engine.fingerprint(['whole_row']) }}) as checksum
from {{ source }} as whole_row
