-- The rows of groups/nodes.sql that are regrouped.
select
    int_id,
    key_type,
    first_seen,
    last_seen,
    table_set,
    false as is_contested
from {{ touched }}
where is_regrouped and key_type is not null
