{# The ways to read a column of text, in DuckDB's dialect. Each gives NULL for a value that is not so spelled. #}

{# Trimmed, and NULL if nothing is left. DuckDB's trim decodes every letter, which few values need. #}
{% macro filled(text) -%}
case
    when strlen({{ text }}) != length({{ text }}) or starts_with({{ text }}, ' ') or ends_with({{ text }}, ' ')
        then nullif(trim({{ text }}), '')
    when {{ text }} != '' then {{ text }}
end
{%- endmacro %}

{# A file's rows and, for each column of text, text_n: trimmed, and NULL where the value is missing. #}
{% macro cells(query, columns) -%}
select
    *,
    {% for column in columns if column.is_text %}
    {% set trimmed = filled('column_' ~ column.number) %}
    {% if column.is_measure %}
    if(
        regexp_full_match(column_{{ column.number }}, '(?i) *(null|none|na[nt]?|n/a|\\N|-|0000-00-00[ 0:.]*) *'),
        null, {{ trimmed }}
    ) as text_{{ column.number }},
    {% else %}
    {{ trimmed }} as text_{{ column.number }},
    {% endif %}
    {% endfor %}
from ({{ query }})
{%- endmacro %}

{% macro read(reading, column) -%}
{% set text = 'text_' ~ column.number %}
{% if reading == 'integer' %}
{{ _where(text, '0|-?[1-9][0-9]{0,18}', 'try_cast(' ~ text ~ ' as bigint)') }}
{%- elif reading == 'decimal' %}
{{ _where(text, '-?(0|[1-9][0-9]{0,17})(\\.[0-9]{1,9})?', _numeric(text)) }}
{%- elif reading == 'float' %}
{{ _where(text, '-?([0-9]{1,15}|[0-9]+[.eE].*)', 'try_cast(' ~ text ~ ' as double)') }}
{%- elif reading == 'point_zero' %}
{{ _where(text, '-?(0|[1-9][0-9]*)\\.0', text ~ '[:-3]') }}
{%- elif reading == 'json_number' %}
regexp_replace({{ text }}, '\.0$', '')
{%- elif reading == 'number' %}
{{ _where(text, '-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?', _numeric(text)) }}
{%- elif reading == 'point' %}
{{ _spelled_number(text, '.', ',', 'sum' in column.uses) }}
{%- elif reading == 'comma' %}
{{ _spelled_number(text, ',', '.', 'sum' in column.uses) }}
{%- elif reading == 'flag' %}
try_cast({{ text }} as boolean)
{%- elif reading == 'epoch' %}
{{ _where(text, '-?[0-9]{1,19}(\\.0+)?', 'try_cast(split_part(' ~ text ~ ", '.', 1) as bigint)") }}
{%- elif reading == 'compact_date' %}
{% set parsed = "try_strptime(rpad(" ~ text ~ ", 14, '0'), '%Y%m%d%H%M%S')::timestamptz" %}
{{ _where(text, '(19|20)[0-9]{6}([0-9]{4}|[0-9]{6})?', parsed) }}
{%- elif reading == 'serial_date' %}
{# Spreadsheets count days from 1899. These are the years 1982 to 2036; as epoch seconds they are all one day. #}
{% set seconds = 'round((try_cast(replace(' ~ text ~ ", ',', '.') as double) - 25569) * 86400)" %}
{{ _where(text, '[34][0-9]{4}([.,][0-9]+)?', 'to_timestamp(' ~ seconds ~ ')') }}
{%- elif reading == 'year_first' %}
{{ _where(text, '\\d\\d-\\d\\d-\\d\\d([T ].*)?', _iso_date("if(" ~ text ~ " < '69', '20', '19') || " ~ text)) }}
{%- elif reading == 'iso_date' %}
{{ _iso_date(text) }}
{%- else %}
{{ _any_date(text, '%d %m' if reading == 'day_first' else '%m %d') }}
{%- endif %}
{%- endmacro %}

{% macro misfit(reading, column) -%}
(text_{{ column.number }} is not null and {{ read(reading, column) }} is null)
{%- endmacro %}

{% macro differ(reading, rival, column) -%}
({{ read(reading, column) }} != {{ read(rival, column) }})
{%- endmacro %}

{# A spreadsheet's last line, whose label would pass for an identifier. #}
{% macro is_totals_row(columns) -%}
{% if columns[0].is_text and 'key' in columns[0].uses %}
(
    {% for column in columns[1:] if 'key' in column.uses or 'time' in column.uses %}
    column_{{ column.number }} is null and
    {% endfor %}
    regexp_full_match(text_1, '(?i)(grand |sub)?totals?:?')
)
{%- else %}
false
{%- endif %}
{%- endmacro %}

{% macro _where(text, pattern, value) -%}
if(regexp_full_match({{ text }}, '{{ pattern }}'), {{ value }}, null)
{%- endmacro %}

{# BigQuery's NUMERIC. The narrow type is far quicker to parse, and holds most values. #}
{% macro _numeric(text) -%}
coalesce(try_cast({{ text }} as decimal(18, 9))::decimal(38, 9), try_cast({{ text }} as decimal(38, 9)))
{%- endmacro %}

{% macro _spelled_number(text, mark, other_mark, has_leading_zeros) -%}
{% set gap = '[' ~ other_mark ~ '\\p{Zs}\\x27’]' %}
{% set whole = '(' ~ ('[0-9]+' if has_leading_zeros else '0|[1-9][0-9]*') ~ '|[1-9][0-9]{0,2}(' ~ gap ~ '[0-9]{3})+)' %}
{% set plain = "replace(regexp_replace(" ~ text ~ ", '" ~ gap ~ "', '', 'g'), '" ~ mark ~ "', '.')" %}
{{ _where(text, '[+-]?' ~ whole ~ '?([' ~ mark ~ '][0-9]+)?([eE][+-]?[0-9]+)?', _numeric(plain)) }}
{%- endmacro %}

{# A text too short to have a zone is in UTC, and skips DuckDB's slow calendar library. #}
{% macro _iso_date(text) -%}
{% set clock = '[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d(:?\\d\\d)?| UTC)?)?' %}
{% set value -%}
if(strlen({{ text }}) <= 19, make_timestamptz(epoch_us(try_cast({{ text }} as timestamp))), try_cast({{ text }} as timestamptz))
{%- endset %}
{{ _where(text, '\\d{4}-\\d\\d-\\d\\d(' ~ clock ~ ')?', value) }}
{%- endmacro %}

{# What spreadsheets write takes a short cut past _spelled_date, which is several times slower. #}
{% macro _any_date(text, day_and_month) -%}
case
    {% for mark in '/.-' %}
    {% set day = (day_and_month ~ ' %Y') | replace(' ', mark) %}
    when regexp_full_match({{ text }}, '\d\d?[{{ mark }}]\d\d?[{{ mark }}][12]\d{3}( \d\d?:\d\d(:\d\d)?)?')
        then try_strptime({{ text }}, ['{{ day }} %H:%M', '{{ day }} %H:%M:%S', '{{ day }}'])::timestamptz
    {% endfor %}
    else coalesce({{ _iso_date(text) }}, {{ _spelled_date(text, day_and_month) }})
end
{%- endmacro %}

{# The day, the clock and the zone are cut apart, read one by one and put together as ISO text.
   Abbreviations that stand for several zones, such as CST, IST and BST, are not read. #}
{% macro _spelled_date(text, day_and_month) -%}
list_transform(
    [regexp_extract(
        regexp_replace({{ text }}, '\p{Zs}+', ' ', 'g'),
        '(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?([a-z0-9 ,./-]+?)'
        || '(?:(?:T|,? |,? at )(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?)'
        || ' ?(?:(?:gmt|utc)?([+-]\d\d(?::?\d\d)?)(?: \(.*\)| [a-z]+)?|([a-z_/]+))?)?$',
        ['day', 'clock', 'shift', 'zone']
    )],
    lambda part: try_cast(
        nullif(regexp_extract(try_strptime(
            regexp_replace(regexp_replace(lower(part.day), '(\d)(?:st|nd|rd|th)|(sep)t\b', '\1\2', 'g'), '[ ,./-]+', ' ', 'g'),
            [
                '{{ day_and_month }} %y', '{{ day_and_month }} %Y', '%Y %m %d', '%d %b %y', '%d %b %Y', '%b %d %Y',
                '%d %B %Y', '%B %d %Y', '%Y %b %d', '%d%b%Y'
            ]
        )::date::varchar, '^[1-9].*'), '')
        || ' ' || try_strptime(
            replace(replace(coalesce(nullif(part.clock, ''), '0:00'), ' ', ''), ',', '.'),
            ['%H:%M', '%H:%M:%S', '%H:%M:%S.%n', '%I:%M%p', '%I:%M:%S%p', '%I:%M:%S.%n%p']
        )::timestamp::time::varchar
        || case
            when part.zone = '' then part.shift
            when contains(part.zone, '/') then ' ' || part.zone
            else map {
                'Z': '', 'UTC': '', 'GMT': '', 'CET': '+01', 'CEST': '+02', 'EET': '+02', 'EEST': '+03', 'JST': '+09',
                'EST': '-05', 'EDT': '-04', 'CDT': '-05', 'MST': '-07', 'MDT': '-06', 'PST': '-08', 'PDT': '-07'
            }[upper(part.zone)]
        end
        as timestamptz
    )
)[1]
{%- endmacro %}
