-- The labelled identifiers, each with its value.
select
    labelled.*,
    dictionary.id
from ({{ labelled }}) as labelled
inner join {{ table('id_dictionary') }} as dictionary on labelled.int_id = dictionary.int_id
