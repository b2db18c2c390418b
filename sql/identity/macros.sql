{# Pieces that several queries about one ID share. `plan` is an identity.plan.Plan. #}
{% from 'macros/lookups.sql' import is_among, rank_of %}

{# The evidence of the ID's tables, for these keys, in rows that also hold one of the keys in `beside`. #}
{% macro source_rows(plan, keys, beside) -%}
select *
from {{ plan.evidence }} as evidence
where
    {{ is_among('key_type', keys) }}
    {% if plan.id.source_tables is not none %}
    and {{ is_among('table_id', plan.tables) }}
    {% endif %}
    and (other_keys & {{ plan.mask(beside) }}) != 0
{%- endmacro %}

{# The same without what may not link: outliers, refusing devices, and the less trusted end of an unlink.
   Where a name takes a shared value off a row, its stand-in is there. #}
{% macro usable_rows(plan, keys, beside, outliers, stand_ins) -%}
{% if stand_ins %}
select evidence.* replace (
    coalesce(stand_ins.stand_in, evidence.int_id) as int_id,
    coalesce(stand_ins.stand_in_type, evidence.key_type) as key_type
)
{% else %}
select evidence.*
{% endif %}
from ({{ source_rows(plan, keys, beside) }}) as evidence
left join {{ outliers }} as outliers on evidence.int_id = outliers.int_id and outliers.loses = 'edges'
{% if stand_ins %}
left join {{ stand_ins }} as stand_ins on evidence.row_id = stand_ins.row_id and evidence.int_id = stand_ins.int_id
{% endif %}
{% if plan.refusals %}
left join {{ plan.refusals }} as refusals on evidence.int_id = refusals.int_id
{% endif %}
{% if plan.rules %}
left join ({{ _unlinked(plan) }}) as unlinked on evidence.row_id = unlinked.row_id and evidence.int_id = unlinked.int_id
{% endif %}
where
    outliers.int_id is null
    {{ 'and refusals.int_id is null' if plan.refusals }}
    {{ 'and unlinked.int_id is null' if plan.rules }}
{%- endmacro %}

{# The usable rows that merge. A row that an inherited ID saw whole is left to that ID's verdict. #}
{% macro merging_rows(plan, survey) -%}
select *
from ({{ usable_rows(plan, plan.merged, plan.merged, survey.outliers, survey.stand_ins) }}) as usable
{% for lower in plan.inherits %}
{{ 'where' if loop.first else 'and' }} not (
    {{ is_among('table_id', lower.tables) }}
    and {{ is_among('key_type', lower.merged) }}
    and (other_keys & {{ plan.mask(plan.merged) - plan.mask(lower.merged) }}) = 0
)
{% endfor %}
{%- endmacro %}

{# After the commit: each row that holds a merged key and one of `beside`, with the ID that it names. A row's
   identifiers can be in different groups, so the most trusted speaks for it. #}
{% macro named_rows(plan, beside) -%}
select
    evidence.row_id,
    members.int_id,
    members.canonical_id,
    members.id
from ({{ usable_rows(plan, plan.merged, beside, plan.table('outliers'), plan.stand_ins) }}) as evidence
inner join {{ plan.table('members') }} as members on evidence.int_id = members.int_id
where evidence.int_id not in (select outliers.int_id from {{ plan.table('outliers') }} as outliers)
qualify row_number() over (
    partition by evidence.row_id order by {{ rank_of('evidence.key_type', plan.speakers) }}, members.id
) = 1
{%- endmacro %}

{# Each identifier of `own` with each of `other` that shares a row with it and counts toward its degree. #}
{% macro neighbours(plan, own, other) -%}
select distinct
    own.int_id,
    own.key_type,
    other.key_type as toward_type,
    other.int_id as neighbour
from {{ own }} as own
inner join {{ other }} as other on own.row_id = other.row_id
where
    own.int_id != other.int_id
    and (
        {{ is_among('other.key_type', plan.merged) }}
        or ({{ is_among('other.key_type', plan.attached) }} and not {{ is_among('own.key_type', plan.attached) }})
    )
{%- endmacro %}

{# Each inherited group as a star. #}
{% macro inherited_edges(plan) -%}
{% for lower in plan.inherits %}
select
    least(int_id, group_id) as int_1,
    greatest(int_id, group_id) as int_2
from {{ lower.table('members') }}
where int_id != group_id
{{ 'union all' if not loop.last }}
{% endfor %}
{%- endmacro %}

{# The last commit's members that are regrouped. Without `touched`, that is all of them. #}
{% macro old_members(plan, touched) -%}
select * from {{ touched or plan.table('members') }}{{ ' where is_regrouped and group_id is not null' if touched }}
{%- endmacro %}

{# The condition for an identifier that is regrouped. #}
{% macro is_regrouped(column, touched) -%}
{{ column }} in (select touched.int_id from {{ touched }} as touched where touched.is_regrouped)
{%- endmacro %}

{# Each persistent ID with the identifier that holds it: its anchor or, while that is absent, the one it rests on. #}
{% macro claims(plan, resting_places) -%}
select
    stored.canonical_id,
    {% if resting_places %}
    coalesce(if(moved.canonical_id is null, stored.rests_on, moved.rests_on), stored.int_id) as int_id,
    {% else %}
    coalesce(stored.rests_on, stored.int_id) as int_id,
    {% endif %}
    stored.commit_number,
    stored.first_seen
from {{ plan.table('anchors') }} as stored
{% if resting_places %}
left join {{ resting_places }} as moved on stored.canonical_id = moved.canonical_id
{% endif %}
{%- endmacro %}

{# Aggregates that list the tables of some evidence as bits, in words of 62: all as one text, or one word. #}
{% macro table_set(table_ids) -%}
concat(
    {% for word in range((table_ids | max | default(0)) // 62 + 1) %}
    {{ "',', " if not loop.first }}cast({{ table_word(word) }} as string){{ ',' if not loop.last }}
    {% endfor %}
)
{%- endmacro %}

{% macro table_word(word) -%}
bit_or(if(table_id between {{ 62 * word }} and {{ 62 * word + 61 }}, cast(1 as int64) << (table_id - {{ 62 * word }}), 0))
{%- endmacro %}

{# A row for each table of each distinct set. #}
{% macro tables_of_sets(plan, relation) -%}
select
    table_sets.table_set,
    table_id
from (select distinct table_set from {{ relation }} as holders) as table_sets
cross join unnest([{{ plan.all_tables.values() | join(', ') or 0 }}]) as table_id
where ((cast(split(table_sets.table_set, ',')[safe_offset(div(table_id, 62))] as int64) >> mod(table_id, 62)) & 1) = 1
{%- endmacro %}

{% macro _unlinked(plan) -%}
select distinct
    side_1.row_id,
    if(
        {{ rank_of('rules.key_type_1', plan.keys) }} > {{ rank_of('rules.key_type_2', plan.keys) }},
        rules.int_1,
        rules.int_2
    ) as int_id
from {{ plan.rules }} as rules
inner join {{ plan.evidence }} as side_1 on rules.int_1 = side_1.int_id
inner join {{ plan.evidence }} as side_2 on rules.int_2 = side_2.int_id and side_1.row_id = side_2.row_id
where
    rules.action = 'unlink'
    and {{ is_among('rules.key_type_1', plan.keys) }}
    and {{ is_among('rules.key_type_2', plan.keys) }}
{%- endmacro %}
