-- revision 1

select
    enriched_rows.`customer_id` as `customer_id`,
    enriched_rows.`name` as `name`,
    enriched_rows.`email` as `email`,
    enriched_rows.`phone` as `phone`,
    enriched_rows.`city` as `city`,
    enriched_rows.`updated_at` as `updated_at`
    , enriched_rows._id_of_device_id as `device_id`
    , enriched_rows._basis_of_device_id as `device_id_basis`
    , enriched_rows._id_of_person_id as `person_id`
    , enriched_rows._basis_of_person_id as `person_id_basis`
from (-- Rows with each ID: that of the row's most trusted merged key, else of a link value, else of its session,
with with_0 as (
    select * from (-- A source's rows with their identifiers, normalized as the graph has them.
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
) as judged_rows) as source_rows) as identified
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
select * from with_2) as enriched_rows;
