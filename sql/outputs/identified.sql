-- A source's rows with their identifiers, normalized as the graph has them.
{% from 'macros/values.sql' import with_identifiers %}
select
    *,
    {{ rows.session or 'cast(null as string)' }} as _session
from ({{ with_identifiers(source, rows.slots) }}) as source_rows
