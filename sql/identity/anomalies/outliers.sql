-- <id>_outliers: one row per outlier, with its worst degree. It loses all its edges, or only its connections.
{% from 'identity/macros.sql' import source_rows %}
{% from 'macros/lookups.sql' import is_among, name_of %}
with sharers as (
    {% include 'identity/anomalies/sharers.sql' %}

),

judged as (
    select
        degrees.*,
        -- Names vouch for a regular's many accounts.
        if(sharers.has_names and sharers.sharers <= {{ few }}, cutoffs.max_degree, cutoffs.cutoff) as cutoff,
        coalesce(cutoffs.is_one_the_norm and sharers.sharers > {{ few }}, false) as lacks_names,
        cutoffs.min_degree,
        cutoffs.max_degree,
        if(cutoffs.deviation > 1e-9, round((ln(degrees.degree) - cutoffs.mean) / cutoffs.deviation, 4), 0) as z_score,
        {{ is_among('degrees.key_type', plan.merged) }} and {{ is_among('degrees.toward_type', plan.attached) }} as is_toward_devices
    from {{ degrees }} as degrees
    inner join ({{ cutoffs }}) as cutoffs on degrees.key_type = cutoffs.key_type and degrees.toward_type = cutoffs.toward_type
    left join sharers on degrees.int_id = sharers.int_id and degrees.toward_type = sharers.toward_type
    where
        (degrees.degree > least(cutoffs.cutoff, cutoffs.min_degree) or (cutoffs.is_one_the_norm and degrees.degree > {{ few }}))
        {% if plan.rules %}
        and degrees.int_id not in (select rules.int_1 from {{ plan.rules }} as rules where rules.action = 'allow')
        {% endif %}
),

{% if plan.attached %}
sightings as (
    select distinct
        person.int_id,
        person.key_type,
        device.int_id as device
    from ({{ source_rows(plan, plan.merged, plan.attached) }}) as person
    inner join ({{ source_rows(plan, plan.attached, plan.merged) }}) as device on person.row_id = device.row_id
    where device.int_id not in (select judged.int_id from judged where judged.degree > judged.cutoff)
),

-- A person's many devices are their own. A placeholder's are those of many other people.
placeholders as (
    select judged.int_id
    from judged
    inner join sightings as own on judged.int_id = own.int_id
    inner join sightings as others on own.device = others.device and own.key_type = others.key_type
    where judged.is_toward_devices and judged.degree <= judged.cutoff and own.int_id != others.int_id
    group by judged.int_id, judged.min_degree
    having least(count(distinct own.device), count(distinct others.int_id)) > judged.min_degree
),
{% endif %}

findings as (
    select
        int_id,
        degree,
        z_score,
        case
            when degree > max_degree then 'max_degree'
            when degree > cutoff then 'z_score'
            when lacks_names then 'no_names'
            else 'shared_devices'
        end as reason,
        {{ name_of('toward_type', plan.keys) }} as toward_key,
        if(is_toward_devices, 'connections', 'edges') as loses
    from judged
    where
        degree > cutoff
        or lacks_names
        {% if plan.attached %}
        or (is_toward_devices and int_id in (select placeholders.int_id from placeholders))
        {% endif %}
    {% if plan.rules %}
    union all
    select
        int_1 as int_id,
        null as degree,
        null as z_score,
        'blocked' as reason,
        null as toward_key,
        'edges' as loses
    from {{ plan.rules }}
    where action = 'block' and {{ is_among('key_type_1', plan.keys) }}
    {% endif %}
    {% if names and names.people %}
    union all
    {% include 'identity/names/several_names.sql' %}

    {% endif %}
    {% if held_hubs %}
    union all
    {% include 'identity/anomalies/held_hubs.sql' %}

    {% endif %}
    {% for lower in plan.inherits %}
    union all
    select
        int_id,
        degree,
        z_score,
        reason,
        toward_key,
        loses
    from {{ lower.table('outliers') }}
    where key_name in ({{ lower.merged | literals }})
    {% endfor %}
)

select
    dictionary.key_name,
    dictionary.id,
    findings.degree,
    findings.z_score,
    findings.reason,
    findings.toward_key,
    findings.loses,
    findings.int_id
from findings
inner join {{ table('id_dictionary') }} as dictionary on findings.int_id = dictionary.int_id
qualify row_number() over (
    partition by findings.int_id
    order by
        findings.reason = 'blocked' desc, findings.reason = 'several_names' desc, findings.loses desc,
        findings.degree desc, findings.toward_key asc, findings.z_score desc
) = 1
