{# <table>_owned_rows, which only DuckDB keeps. A row is known by `_row`, a hash of its source's number and of all
   its columns. `days` are those to look at, or none for all. `source` is an outputs.owners.Source. #}

{% macro hashed(source, number, days=none, among=none) -%}
select *
from (
    select
        *,
        {{ number }} as _idgraph_source,
        cast({{ source.day or 'null' }} as date) as _idgraph_day,
        {{ engine.fingerprint([number, '_idgraph_rows']) }} as _idgraph_row
    from {{ source.rows.relation }} as _idgraph_rows
) as hashed
where
    {{ _is_on('_idgraph_day', days) }}
    {% if among %}
    and _idgraph_row in (select among._row from {{ among }} as among)
    {% endif %}
{%- endmacro %}

{% macro together(parts) -%}
{% for part in parts %}
select * from ({{ part }}) as part
{{ 'union all by name' if not loop.last }}
{% endfor %}
{%- endmacro %}

{# The rows of which the sources now hold more or fewer. `days` has the numbers of those that changed. #}
{% macro differing(kept, sources, days) -%}
select _row
from (
    select _row, -1 as gain
    from {{ kept }}
    where false{% for number in days %} or (_source = {{ number }} and {{ _is_on('_day', days[number]) }}){% endfor %}

    {% for number in days %}
    union all
    select _idgraph_row as _row, 1 as gain from ({{ hashed(sources[number], number, days[number]) }}) as offered
    {% endfor %}
) as both_sides
group by _row
having sum(both_sides.gain) != 0
{%- endmacro %}

{# One source's rows that need an owner: those of `old` that it still has, and the `added` ones. #}
{% macro pending(source, number, old, differing, added) -%}
select _source, _day, _row, {{ source.columns | join(', ') }}
from {{ old }}
where _source = {{ number }} and _row not in (select differing._row from {{ differing }} as differing)
{% if added %}
union all
{{ added }}
{% endif %}
{%- endmacro %}

{# The owners of the rows that only `old` or `new` has, each with the earliest time of those. An ID that comes or goes
   counts too, though it may own no row. #}
{% macro touched(old, new, members, news) -%}
select
    _owner,
    min(_at) as since
from (
    {% for one, other in [(old, new), (new, old)] %}
    select _owner, _at from (select * from {{ one }} except all select * from {{ other }}) as changed
    union all
    {% endfor %}
    select old_id as _owner, null as _at from {{ news }} as news
    {% for each in members %}
    union all
    select canonical_id as _owner, null as _at from {{ each }} where int_id in (select news.int_id from {{ news }} as news)
    {% endfor %}
) as owners
where _owner is not null
group by _owner
{%- endmacro %}

{% macro logged(touched) -%}
select 0 as int_id, _owner as old_id from {{ touched }}
{%- endmacro %}

{% macro of_owners(kept, number, touched) -%}
select * from {{ kept }}
where _source = {{ number }}{{ ' and ' ~ is_touched('_owner', touched) if touched }}
{%- endmacro %}

{# With a `time`, only from the owner's earliest change on. #}
{% macro is_touched(column, touched, time=none) -%}
{% if time %}
exists (select 1 from {{ touched }} as touched where touched._owner = {{ column }} and touched.since <= {{ time }})
{%- else %}
{{ column }} in (select touched._owner from {{ touched }} as touched)
{%- endif %}
{%- endmacro %}

{% macro _is_on(column, days) -%}
{{ 'true' if days is none else column ~ ' in (' ~ days | literals ~ ')' }}
{%- endmacro %}
