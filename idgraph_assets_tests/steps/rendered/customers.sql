-- revision 2

with candidates as (
    select
        _owner as canonical_id
        , cast(if(_is_outlier_2, null, value_1) as STRING) as value_1
, cast(value_1_order_1 as INT64) as value_1_order_1
, cast(value_1_priority as INT64) as value_1_priority
, cast(value_2 as STRING) as value_2
, cast(value_2_order_1 as INT64) as value_2_order_1
, cast(if(_is_outlier_3, null, value_3) as STRING) as value_3
, cast(value_3_order_1 as INT64) as value_3_order_1
, cast(value_4 as STRING) as value_4
, cast(value_4_order_1 as INT64) as value_4_order_1
, cast(null as INT64) as value_5
, cast(null as INT64) as value_6
, cast(null as NUMERIC) as value_7
, cast(null as FLOAT64) as value_7_large
, cast(null as STRING) as value_8
, cast(null as INT64) as value_8_order_1
, cast(null as TIMESTAMP) as value_9
, cast(null as NUMERIC) as value_10
    from (-- The same rows, each with its owner.
select
    _id_1,
    _id_2,
    _id_3,
    value_1,
    value_1_order_1,
    value_1_priority,
    value_2,
    value_2_order_1,
    value_3,
    value_3_order_1,
    value_4,
    value_4_order_1,
    _is_outlier_2,
    _is_outlier_3,
    _id_of_person_id as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _id_2,
    _id_3,
    cast(if(
    `email` is not null
    and _id_2 is not null
    and cast(`email` as string) not in ('none@shop.example', 'store@shop.example')
    and regexp_contains(cast(`email` as string), '.*@.*')
,
    cast(`email` as string),
    null
) as STRING) as value_1,
    cast(unix_micros(cast(`updated_at` as timestamp)) as INT64) as value_1_order_1,
    cast(1 as INT64) as value_1_priority,
    cast(if(
    `name` is not null
,
    cast(`name` as string),
    null
) as STRING) as value_2,
    cast(unix_micros(cast(`updated_at` as timestamp)) as INT64) as value_2_order_1,
    cast(if(
    `phone` is not null
    and _id_3 is not null
,
    cast(`phone` as string),
    null
) as STRING) as value_3,
    cast(unix_micros(cast(`updated_at` as timestamp)) as INT64) as value_3_order_1,
    cast(if(
    `city` is not null
,
    cast(`city` as string),
    null
) as STRING) as value_4,
    cast(unix_micros(cast(`updated_at` as timestamp)) as INT64) as value_4_order_1
from (-- A source's rows with their identifiers, normalized as the graph has them.
select
    *,
    cast(null as string) as _session
from (select
    *,
    if(_dropped_1 is null, _value_1, null) as _id_1,
    if(_dropped_2 is null, _value_2, null) as _id_2,
    if(_dropped_3 is null, _value_3, null) as _id_3
from (
    select
        *,
        case
    when _clean_1 = '' then 'empty'
    when regexp_contains(_clean_1, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
end
 as _dropped_1,
        case
    when _clean_2 = '' then 'empty'
    when _value_2 in (
lower('none@shop.example')    ) then if(regexp_contains(_clean_2, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2})["\' ]*$'), 'junk', 'invalid_text')
    when regexp_contains(_clean_2, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
    when not regexp_contains(_value_2, '.*@.*') then 'invalid_pattern'
end
 as _dropped_2,
        case
    when _clean_3 = '' then 'empty'
    when regexp_contains(_clean_3, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
    when regexp_contains(_value_3, '^(\\+[0-9]{1,3}|0)?(0{7,}|9{9,}|5{10}|1{10}|<seconds>?)$') then 'junk'
    when _value_3 = '' then 'invalid_pattern'
end
 as _dropped_3
    from (
        select
            *,
            _clean_1
 as _value_1,
            lower(_clean_2)
 as _value_2,
            regexp_replace(case
    when not regexp_contains(_clean_3, r'[1-9]') then ''
    when regexp_contains(_clean_3, r'^[^0-9]*\+') then concat('+', regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''))
    when starts_with(regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''), '00') then concat('+', substr(regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''), 3))
    when regexp_contains(regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''), r'^31[0-9]{9}') then concat('+', regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''))
    else concat('+31', regexp_replace(regexp_replace(_clean_3, r'\(0\)|[^0-9]', ''), r'^0', ''))
end, r'^(\+(?:39|225|229|241|242|378|379)0)|^(\+(?:2[07]|3[0-46]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|(?:2[1-689]|3[578]|42|5[09]|6[7-9]|8[0578]|9[679])[0-9]))0', r'\1\2')
 as _value_3
        from (
            select
                *,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_1)
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_1, '\'') and not ends_with(_text_1, '\'') then ltrim(substr(_text_1, 2))
    else _text_1
end as _clean_1,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_2)
        then regexp_replace(_text_2, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_2, '\'') and not ends_with(_text_2, '\'') then ltrim(substr(_text_2, 2))
    else _text_2
end as _clean_2,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_3)
        then regexp_replace(_text_3, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_3, '\'') and not ends_with(_text_3, '\'') then ltrim(substr(_text_3, 2))
    else _text_3
end as _clean_3
            from (
                select
                    *,
                    'customer_id' as _key_1,
                    if(
    unicode(cast(`customer_id` as string)) between 33 and 126 and unicode(right(cast(`customer_id` as string), 1)) between 33 and 126,
    cast(`customer_id` as string),
    regexp_replace(cast(`customer_id` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(`email` as string)) between 33 and 126 and unicode(right(cast(`email` as string), 1)) between 33 and 126,
    cast(`email` as string),
    regexp_replace(cast(`email` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'phone' as _key_3,
                    if(
    unicode(cast(`phone` as string)) between 33 and 126 and unicode(right(cast(`phone` as string), 1)) between 33 and 126,
    cast(`phone` as string),
    regexp_replace(cast(`phone` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from `shop`.`source_contacts` as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as source_rows) as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 1, by_1.canonical_id, null),
            if(by_2.key_type = 2, by_2.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(link_3.canonical_id, cast(null as string)) as _by_link,
        outlier_2.id is not null as _is_outlier_2,
        outlier_3.id is not null as _is_outlier_3,
        cast(null as string) as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 1
    left join `shop`.`person_id_members` as by_2
        on if(by_1.id is null, earlier._id_2, null) = by_2.id
        and by_2.key_type = 2
    left join `shop`.`person_id_links` as link_3
        on earlier._id_3 = link_3.id and link_3.key_type = 3
    left join `shop`.`person_id_outliers` as outlier_2
        on earlier._id_2 = outlier_2.id and outlier_2.key_name = 'email' and outlier_2.loses = 'edges'
    left join `shop`.`person_id_outliers` as outlier_3
        on earlier._id_3 = outlier_3.id and outlier_3.key_name = 'phone' and outlier_3.loses = 'edges'
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as source_rows
    union all
    select
        _owner as canonical_id
        , cast(if(_is_outlier_2, null, value_1) as STRING) as value_1
, cast(value_1_order_1 as INT64) as value_1_order_1
, cast(value_1_priority as INT64) as value_1_priority
, cast(null as STRING) as value_2
, cast(null as INT64) as value_2_order_1
, cast(null as STRING) as value_3
, cast(null as INT64) as value_3_order_1
, cast(null as STRING) as value_4
, cast(null as INT64) as value_4_order_1
, cast(if(_is_outlier_3, null, value_5) as INT64) as value_5
, cast(null as INT64) as value_6
, cast(null as NUMERIC) as value_7
, cast(null as FLOAT64) as value_7_large
, cast(null as STRING) as value_8
, cast(null as INT64) as value_8_order_1
, cast(null as TIMESTAMP) as value_9
, cast(null as NUMERIC) as value_10
    from (-- The same rows, each with its owner.
select
    _id_1,
    _id_2,
    _id_3,
    value_1,
    value_1_order_1,
    value_1_priority,
    value_5,
    _is_outlier_2,
    _is_outlier_3,
    _id_of_person_id as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _id_2,
    _id_3,
    cast(if(
    `email` is not null
    and _id_2 is not null
    and cast(`email` as string) not in ('none@shop.example', 'store@shop.example')
    and regexp_contains(cast(`email` as string), '.*@.*')
,
    cast(`email` as string),
    null
) as STRING) as value_1,
    cast(unix_micros(cast(`ordered_at` as timestamp)) as INT64) as value_1_order_1,
    cast(2 as INT64) as value_1_priority,
    cast(if(
    `order_id` is not null
    and _id_3 is not null
,
    1,
    null
) as INT64) as value_5
from (-- A source's rows with their identifiers, normalized as the graph has them.
select
    *,
    cast(null as string) as _session
from (select
    *,
    if(_dropped_1 is null, _value_1, null) as _id_1,
    if(_dropped_2 is null, _value_2, null) as _id_2,
    if(_dropped_3 is null, _value_3, null) as _id_3
from (
    select
        *,
        case
    when _clean_1 = '' then 'empty'
    when regexp_contains(_clean_1, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
end
 as _dropped_1,
        case
    when _clean_2 = '' then 'empty'
    when _value_2 in (
lower('none@shop.example')    ) then if(regexp_contains(_clean_2, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2})["\' ]*$'), 'junk', 'invalid_text')
    when regexp_contains(_clean_2, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
    when not regexp_contains(_value_2, '.*@.*') then 'invalid_pattern'
end
 as _dropped_2,
        case
    when _clean_3 = '' then 'empty'
    when regexp_contains(_clean_3, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
end
 as _dropped_3
    from (
        select
            *,
            _clean_1
 as _value_1,
            lower(_clean_2)
 as _value_2,
            _clean_3
 as _value_3
        from (
            select
                *,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_1)
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_1, '\'') and not ends_with(_text_1, '\'') then ltrim(substr(_text_1, 2))
    else _text_1
end as _clean_1,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_2)
        then regexp_replace(_text_2, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_2, '\'') and not ends_with(_text_2, '\'') then ltrim(substr(_text_2, 2))
    else _text_2
end as _clean_2,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_3)
        then regexp_replace(_text_3, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_3, '\'') and not ends_with(_text_3, '\'') then ltrim(substr(_text_3, 2))
    else _text_3
end as _clean_3
            from (
                select
                    *,
                    'customer_id' as _key_1,
                    if(
    unicode(cast(`customer_id` as string)) between 33 and 126 and unicode(right(cast(`customer_id` as string), 1)) between 33 and 126,
    cast(`customer_id` as string),
    regexp_replace(cast(`customer_id` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(`email` as string)) between 33 and 126 and unicode(right(cast(`email` as string), 1)) between 33 and 126,
    cast(`email` as string),
    regexp_replace(cast(`email` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'order_id' as _key_3,
                    if(
    unicode(cast(`order_id` as string)) between 33 and 126 and unicode(right(cast(`order_id` as string), 1)) between 33 and 126,
    cast(`order_id` as string),
    regexp_replace(cast(`order_id` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from `shop`.`source_orders` as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as source_rows) as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 1, by_1.canonical_id, null),
            if(by_2.key_type = 2, by_2.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(link_3.canonical_id, cast(null as string)) as _by_link,
        outlier_2.id is not null as _is_outlier_2,
        outlier_3.id is not null as _is_outlier_3,
        cast(null as string) as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 1
    left join `shop`.`person_id_members` as by_2
        on if(by_1.id is null, earlier._id_2, null) = by_2.id
        and by_2.key_type = 2
    left join `shop`.`person_id_links` as link_3
        on earlier._id_3 = link_3.id and link_3.key_type = 6
    left join `shop`.`person_id_outliers` as outlier_2
        on earlier._id_2 = outlier_2.id and outlier_2.key_name = 'email' and outlier_2.loses = 'edges'
    left join `shop`.`person_id_outliers` as outlier_3
        on earlier._id_3 = outlier_3.id and outlier_3.key_name = 'order_id' and outlier_3.loses = 'edges'
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as source_rows
    union all
    select
        _owner as canonical_id
        , cast(null as STRING) as value_1
, cast(null as INT64) as value_1_order_1
, cast(null as INT64) as value_1_priority
, cast(null as STRING) as value_2
, cast(null as INT64) as value_2_order_1
, cast(null as STRING) as value_3
, cast(null as INT64) as value_3_order_1
, cast(null as STRING) as value_4
, cast(null as INT64) as value_4_order_1
, cast(null as INT64) as value_5
, cast(value_6 as INT64) as value_6
, cast(value_7 as NUMERIC) as value_7
, cast(value_7_large as FLOAT64) as value_7_large
, cast(null as STRING) as value_8
, cast(null as INT64) as value_8_order_1
, cast(null as TIMESTAMP) as value_9
, cast(null as NUMERIC) as value_10
    from (-- The same rows, each with its owner.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    value_6,
    value_7,
    value_7_large,
    _id_of_person_id as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    cast(if(
    1 is not null
,
    1,
    null
) as INT64) as value_6,
    cast(if(
    `net_revenue` is not null
,
    if(abs(`net_revenue`) < 1e18, safe_cast(`net_revenue` as numeric), null),
    null
) as NUMERIC) as value_7,
    cast(if(
    `net_revenue` is not null
,
    if(abs(`net_revenue`) >= 1e18 and not is_nan(cast(`net_revenue` as float64)), cast(`net_revenue` as float64), null),
    null
) as FLOAT64) as value_7_large
from (select * from `shop`.`ga4_conversions` where event_name = 'purchase') as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 4, by_1.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
    left join `shop`.`device_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 4
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            if(by_2.key_type = 1, by_2.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(link_3.canonical_id, link_4.canonical_id, cast(null as string)) as _by_link,
        sessions.canonical_id as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_members` as by_2
        on earlier._id_2 = by_2.id
        and by_2.key_type = 1
    left join `shop`.`person_id_links` as link_3
        on earlier._id_3 = link_3.id and link_3.key_type = 5
        and not link_3.is_refused
    left join `shop`.`person_id_links` as link_4
        on earlier._id_4 = link_4.id and link_4.key_type = 6
        and not link_4.is_refused
    left join `shop`.`person_id_sessions` as sessions on earlier._session = sessions.session_id
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as source_rows
    union all
    select
        _owner as canonical_id
        , cast(null as STRING) as value_1
, cast(null as INT64) as value_1_order_1
, cast(null as INT64) as value_1_priority
, cast(null as STRING) as value_2
, cast(null as INT64) as value_2_order_1
, cast(null as STRING) as value_3
, cast(null as INT64) as value_3_order_1
, cast(null as STRING) as value_4
, cast(null as INT64) as value_4_order_1
, cast(null as INT64) as value_5
, cast(null as INT64) as value_6
, cast(null as NUMERIC) as value_7
, cast(null as FLOAT64) as value_7_large
, cast(value_8 as STRING) as value_8
, cast(value_8_order_1 as INT64) as value_8_order_1
, cast(value_9 as TIMESTAMP) as value_9
, cast(null as NUMERIC) as value_10
    from (-- The same rows, each with its owner.
select
    _id_1,
    _session,
    value_8,
    value_8_order_1,
    value_9,
    _id_of_person_id as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _session,
    cast(if(
    `channel` is not null
,
    cast(`channel` as string),
    null
) as STRING) as value_8,
    cast(unix_micros(cast(started_at as timestamp)) as INT64) as value_8_order_1,
    cast(if(
    `started_at` is not null
,
    cast(`started_at` as TIMESTAMP),
    null
) as TIMESTAMP) as value_9
from (-- A source's rows with their identifiers, normalized as the graph has them.
select
    *,
    if(is_consented, session_id, null) as _session
from (select
    *,
    if(_dropped_1 is null, _value_1, null) as _id_1
from (
    select
        *,
        case
    when _clean_1 = '' then 'empty'
    when regexp_contains(_clean_1, '(?i)^["\' ]*(|\\(not set\\)|\\(data deleted\\)|<other>|null|none|nil|undefined|nan|n/a|unknown|anonymous|guest|true|false|-1|\\[object object\\]|[0-]+|\\{\\{.*\\}\\}|[#$]\\{.*\\}|d41d8cd98f00b204e9800998ecf8427e|e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855|#(n/a|ref!|value!|name\\?|div/0!|null!|num!)|\\\\n|[0-9](\\.[0-9]+)?e\\+[0-9]{2}|test|9{8,}|test@test\\..*|(no|(no|not|do[._-]?not)[._-]?(e-?mail|mail|reply|name|provided|given)|none|n[./]?a|null|unknown|declined|refused)@.*)["\' ]*$') then 'junk'
end
 as _dropped_1
    from (
        select
            *,
            _clean_1
 as _value_1
        from (
            select
                *,
                case
    when not __native__('(strlen({0}) = length({0}))', _text_1)
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    else _text_1
end as _clean_1
            from (
                select
                    *,
                    'client_id' as _key_1,
                    if(
    unicode(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string)) between 33 and 126 and unicode(right(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string), 1)) between 33 and 126,
    cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string),
    regexp_replace(cast(if(is_consented and property in ('web'), user_pseudo_id, null) as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from `shop`.`ga4_sessions` as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as source_rows) as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 4, by_1.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
    left join `shop`.`device_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 4
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        sessions.canonical_id as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_sessions` as sessions on earlier._session = sessions.session_id
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as source_rows
    union all
    select
        _owner as canonical_id
        , cast(null as STRING) as value_1
, cast(null as INT64) as value_1_order_1
, cast(null as INT64) as value_1_priority
, cast(null as STRING) as value_2
, cast(null as INT64) as value_2_order_1
, cast(null as STRING) as value_3
, cast(null as INT64) as value_3_order_1
, cast(null as STRING) as value_4
, cast(null as INT64) as value_4_order_1
, cast(null as INT64) as value_5
, cast(null as INT64) as value_6
, cast(null as NUMERIC) as value_7
, cast(null as FLOAT64) as value_7_large
, cast(null as STRING) as value_8
, cast(null as INT64) as value_8_order_1
, cast(null as TIMESTAMP) as value_9
, cast(value_10 as NUMERIC) as value_10
    from (-- The same rows, each with its owner.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    value_10,
    _id_of_person_id as _owner
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows, each with what is wanted of it and with what its IDs are found by.
select
    _id_1,
    _id_2,
    _id_3,
    _id_4,
    _session,
    value_10
from `shop`.`customers_event_days` as identified) as identified
),
found_1 as (
    select
        earlier.*,
        coalesce(
            if(by_1.key_type = 4, by_1.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(cast(null as string)) as _by_link,
        cast(null as string) as _by_session,
        coalesce(cast(null as string)) as _by_device
    from with_0 as earlier
    left join `shop`.`device_id_members` as by_1
        on earlier._id_1 = by_1.id
        and by_1.key_type = 4
),
with_1 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_device_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_device_id
    from found_1
),
found_2 as (
    select
        earlier.*,
        coalesce(
            if(by_2.key_type = 1, by_2.canonical_id, null),
            cast(null as string)
        ) as _by_key,
        coalesce(link_3.canonical_id, link_4.canonical_id, cast(null as string)) as _by_link,
        sessions.canonical_id as _by_session,
        coalesce(via_device_id.canonical_id, cast(null as string)) as _by_device
    from with_1 as earlier
    left join `shop`.`person_id_members` as by_2
        on earlier._id_2 = by_2.id
        and by_2.key_type = 1
    left join `shop`.`person_id_links` as link_3
        on earlier._id_3 = link_3.id and link_3.key_type = 5
        and not link_3.is_refused
    left join `shop`.`person_id_links` as link_4
        on earlier._id_4 = link_4.id and link_4.key_type = 6
        and not link_4.is_refused
    left join `shop`.`person_id_sessions` as sessions on earlier._session = sessions.session_id
    left join `shop`.`person_id_connections` as via_device_id
        on earlier._id_of_device_id = via_device_id.attached_id and via_device_id.is_attached
),
with_2 as (
    select
        * except (_by_key, _by_link, _by_session, _by_device),
        coalesce(_by_key, _by_link, _by_session, _by_device) as _id_of_person_id,
        case
            when _by_key is not null then 'key'
            when _by_link is not null then 'link'
            when _by_session is not null then 'session'
            when _by_device is not null then 'device'
        end as _basis_of_person_id
    from found_2
)
select * from with_2) as with_ids) as source_rows
),
without_repeats as (
    select
        value_1,
        value_2,
        value_3,
        value_4,
        value_5,
        value_6,
        value_7,
        value_7_large,
        value_8,
        value_9,
        value_10,
        * except (value_1, value_2, value_3, value_4, value_5, value_6, value_7, value_7_large, value_8, value_9, value_10)
    from candidates
    where canonical_id is not null
),
chosen as (
    select
        __native__('arg_min({0}, {1})', value_1, create_sort_key(value_1_priority, 'asc nulls last', value_1_order_1, 'desc nulls last', value_1, 'asc nulls last')) as value_1,
        __native__('arg_min({0}, {1})', value_2, create_sort_key(value_2_order_1, 'desc nulls last', value_2, 'asc nulls last')) as value_2,
        __native__('arg_min({0}, {1})', value_3, create_sort_key(value_3_order_1, 'desc nulls last', value_3, 'asc nulls last')) as value_3,
        __native__('arg_min({0}, {1})', value_4, create_sort_key(value_4_order_1, 'desc nulls last', value_4, 'asc nulls last')) as value_4,
        sum(value_5) as value_5,
        sum(value_6) as value_6,
        sum(value_7) as value_7,
        sum(value_7_large) as value_7_large,
        __native__('arg_min({0}, {1})', value_8, create_sort_key(value_8_order_1, 'asc nulls last', value_8, 'asc nulls last')) as value_8,
        max(value_9) as value_9,
        sum(value_10) as value_10,
        canonical_id
    from without_repeats
    group by canonical_id
)
select
    members.canonical_id as `person_id`
    , cast(chosen.value_1 as string) as `email`
    , cast(chosen.value_2 as string) as `name`
    , cast(chosen.value_3 as string) as `phone`
    , cast(chosen.value_4 as string) as `city`
    , cast(coalesce(chosen.value_5, 0) as INT64) as `orders`
    , cast(coalesce(chosen.value_6, 0) as INT64) as `purchases`
    , coalesce(cast(chosen.value_7 as float64) + chosen.value_7_large, cast(chosen.value_7 as float64), chosen.value_7_large) as `net_revenue`
    , cast(chosen.value_8 as string) as `first_channel`
    , cast(chosen.value_9 as TIMESTAMP) as `last_visit_at`
    , if(
    abs(chosen.value_10) > 9223372036854775807,
    error('The sum customers.page_views is too large for INT64. Pass over the stray values with its valid_regexp'),
    safe_cast(chosen.value_10 as int64)
) as `page_views`
from `shop`.`person_id_members` as members
left join chosen on members.canonical_id = chosen.canonical_id
where members.int_id = members.group_id;
