-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    {% if is_kept %}
    _idgraph_source as _source,
    _idgraph_day as _day,
    _idgraph_row as _row,
    {% endif %}
    {% for name, value in source.columns.items() %}
    {{ value if value == name else value ~ ' as ' ~ name }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ rows }} as identified
