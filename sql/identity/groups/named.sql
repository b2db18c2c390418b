-- One row per recomputed group, with its ID. The leader is the value of the most trusted key: the smallest for a
-- canonical ID, and for a persistent one the earliest seen, which becomes the anchor of a new ID.
-- The commit that makes a canonical ID persistent keeps the canonical leaders, and so the published IDs.
{% from 'identity/macros.sql' import claims %}
{% from 'macros/lookups.sql' import name_of, rank_of %}
{% macro id_from(text) -%}
left({{ engine.sha256_hex('concat(' ~ (salt ~ '|' ~ hashed_name ~ '|') | literal ~ ', ' ~ text ~ ')') }}, 24)
{%- endmacro %}
with summaries as (
    select
        group_id,
        min({{ rank_of('key_type', plan.merged) }}) as best_rank,
        min(first_seen) as first_seen,
        max(last_seen) as last_seen
    from {{ labelled }}
    group by group_id
),

leaders as (
    select
        summaries.group_id,
        summaries.first_seen,
        summaries.last_seen,
        labelled.int_id as leader_int_id,
        labelled.first_seen as leader_first_seen,
        concat({{ name_of('labelled.key_type', plan.merged) }}, '|', dictionary.id) as leader
    from summaries
    inner join {{ labelled }} as labelled
        on summaries.group_id = labelled.group_id and summaries.best_rank = {{ rank_of('labelled.key_type', plan.merged) }}
    inner join {{ touched or table('id_dictionary') }} as dictionary on labelled.int_id = dictionary.int_id
    qualify row_number() over (
        partition by summaries.group_id
        order by {{ 'coalesce(labelled.first_seen, 9223372036854775807),' if is_earliest_leader }} dictionary.id
    ) = 1
),

{% if has_anchors %}
anchors as (
    {{ claims(plan, resting_places) }}
),

oldest_anchors as (
    select
        labelled.group_id,
        anchors.canonical_id,
        anchors.int_id
    from anchors
    inner join {{ labelled }} as labelled on anchors.int_id = labelled.int_id
    qualify row_number() over (
        partition by labelled.group_id
        order by anchors.commit_number, coalesce(anchors.first_seen, 9223372036854775807), anchors.canonical_id
    ) = 1
),
{% endif %}

derived as (
    select
        *,
        {{ id_from('leader') }} as derived_id
    from leaders
)

select
    derived.group_id,
    derived.first_seen,
    derived.last_seen,
    derived.leader_int_id,
    derived.leader_first_seen,
    {% if has_anchors %}
    coalesce(
        oldest_anchors.canonical_id,
        -- An ID is never issued twice, also where its anchor is now spelled otherwise.
        if(used.canonical_id is null, derived.derived_id, {{ id_from("derived.derived_id, '|" ~ last_commit ~ "'") }})
    ) as canonical_id,
    oldest_anchors.canonical_id is null as needs_anchor
from derived
left join oldest_anchors on derived.group_id = oldest_anchors.group_id
left join {{ plan.table('anchors') }} as used on derived.derived_id = used.canonical_id
    {% else %}
    derived.derived_id as canonical_id,
    true as needs_anchor
from derived
    {% endif %}
