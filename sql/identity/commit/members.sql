-- <id>_members: one row per merged identifier. group_id is the int_id of one member. Times are microseconds.
select
    named.canonical_id,
    labelled.key_type,
    dictionary.id,
    labelled.int_id,
    labelled.group_id,
    labelled.is_contested,
    labelled.first_seen,
    labelled.last_seen,
    named.first_seen as group_first_seen,
    named.last_seen as group_last_seen,
    labelled.table_set
from {{ grouping.labelled }} as labelled
inner join {{ grouping.groups }} as named on labelled.group_id = named.group_id
inner join {{ grouping.touched or table('id_dictionary') }} as dictionary on labelled.int_id = dictionary.int_id
{% if grouping.touched %}
union all
-- The groups that stay as they are, with new times.
select
    canonical_id,
    key_type,
    id,
    int_id,
    group_id,
    false as is_contested,
    first_seen,
    last_seen,
    min(first_seen) over (partition by group_id) as group_first_seen,
    max(last_seen) over (partition by group_id) as group_last_seen,
    table_set
from {{ grouping.touched }}
where not is_regrouped
{% endif %}
