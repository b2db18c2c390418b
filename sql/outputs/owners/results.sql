-- The same rows, each with its owner.
{% from 'macros/lookups.sql' import session_key %}
select
    {% if is_kept %}
    _source,
    _day,
    _row,
    {{ session_key('_session' if source.rows.session else 'null') }} as _session_key,
    cast({{ source.time or 'null' }} as timestamp) as _at,
    {% endif %}
    {% for name in source.columns %}
    {{ name }},
    {% endfor %}
    {% for number in source.judged_slots %}
    _is_outlier_{{ number }},
    {% endfor %}
    {% for name, value in source.results.items() %}
    {{ value }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from ({{ rows }}) as with_ids
