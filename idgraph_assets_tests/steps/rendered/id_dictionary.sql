-- revision 1

select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        if(
            false,
            null,
            _id_4
        ) as _once_4,
        _key_4,
        _dropped_4,
        1 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
            or _dropped_4 is not null
,
            1,
            0
        ) as fingerprint
    from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(1, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- GA4's identifier rows in the shape that with_identifiers gives other tables' rows.
select
    'client_id' as _key_1,
    id_1 as _id_1,
    dropped_1 as _dropped_1,
    'customer_id' as _key_2,
    id_2 as _id_2,
    dropped_2 as _dropped_2,
    'gclid' as _key_3,
    id_3 as _id_3,
    dropped_3 as _dropped_3,
    'order_id' as _key_4,
    id_4 as _id_4,
    dropped_4 as _dropped_4,
    event_date as batch_date,
    event_date as seen_date,
    event_count as row_count,
    unix_micros(first_seen_at) as first_seen,
    unix_micros(last_seen_at) as last_seen
from `shop`.`ga4_identifiers`
where true) as whole_row) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null or coalesce(_id_4, _dropped_4) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (4)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (5)
        ) as _bit_3,
        if(
            _once_4 is null,
            0,
            cast(1 as int64) << (6)
        ) as _bit_4,
        1 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 when 4 then _key_4 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 when 4 then _once_4 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 when 4 then _dropped_4 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3 | _bit_4
            when 2 then 0 | _bit_1 | _bit_3 | _bit_4
            when 3 then 0 | _bit_1 | _bit_2 | _bit_4
            when 4 then 0 | _bit_1 | _bit_2 | _bit_3
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3, 4]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        2 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
,
            1,
            0
        ) as fingerprint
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
    unicode(cast(text_customer_id as string)) between 33 and 126 and unicode(right(cast(text_customer_id as string), 1)) between 33 and 126,
    cast(text_customer_id as string),
    regexp_replace(cast(text_customer_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(text_email as string)) between 33 and 126 and unicode(right(cast(text_email as string), 1)) between 33 and 126,
    cast(text_email as string),
    regexp_replace(cast(text_email as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'phone' as _key_3,
                    if(
    unicode(cast(text_phone as string)) between 33 and 126 and unicode(right(cast(text_phone as string), 1)) between 33 and 126,
    cast(text_phone as string),
    regexp_replace(cast(text_phone as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(2, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`customer_id` as string) as text_customer_id,
        cast(`email` as string) as text_email,
        cast(`phone` as string) as text_phone,
        unix_micros(cast(`updated_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_contacts` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_customer_id,
    text_email,
    text_phone,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_customer_id, text_email, text_phone, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (2)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (3)
        ) as _bit_3,
        2 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3
            when 2 then 0 | _bit_1 | _bit_3
            when 3 then 0 | _bit_1 | _bit_2
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        3 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
,
            1,
            0
        ) as fingerprint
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
    unicode(cast(text_customer_id as string)) between 33 and 126 and unicode(right(cast(text_customer_id as string), 1)) between 33 and 126,
    cast(text_customer_id as string),
    regexp_replace(cast(text_customer_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(text_email as string)) between 33 and 126 and unicode(right(cast(text_email as string), 1)) between 33 and 126,
    cast(text_email as string),
    regexp_replace(cast(text_email as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'order_id' as _key_3,
                    if(
    unicode(cast(text_order_id as string)) between 33 and 126 and unicode(right(cast(text_order_id as string), 1)) between 33 and 126,
    cast(text_order_id as string),
    regexp_replace(cast(text_order_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(3, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`customer_id` as string) as text_customer_id,
        cast(`email` as string) as text_email,
        cast(`order_id` as string) as text_order_id,
        unix_micros(cast(`ordered_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_orders` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_customer_id,
    text_email,
    text_order_id,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_customer_id, text_email, text_order_id, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (2)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (6)
        ) as _bit_3,
        3 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3
            when 2 then 0 | _bit_1 | _bit_3
            when 3 then 0 | _bit_1 | _bit_2
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        4 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
,
            1,
            0
        ) as fingerprint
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
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_1, '\'') and not ends_with(_text_1, '\'') then ltrim(substr(_text_1, 2))
    else _text_1
end as _clean_1
            from (
                select
                    *,
                    'client_id' as _key_1,
                    if(
    unicode(cast(text_client_id as string)) between 33 and 126 and unicode(right(cast(text_client_id as string), 1)) between 33 and 126,
    cast(text_client_id as string),
    regexp_replace(cast(text_client_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(4, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`client_id` as string) as text_client_id,
        unix_micros(cast(`decided_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_cookie_consent` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_client_id,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_client_id, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (4)
        ) as _bit_1,
        4 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 end as key_name,
        case cell when 1 then _once_1 end as id,
        case cell when 1 then _dropped_1 end as dropped_for,
        case cell
            when 1 then 0
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part;

with unseen as (
    select distinct
        seen.key_name,
        seen.id
    from (
        select key_name, id from `_scratch`
    ) as seen
    where seen.id is not null
)
select
    0 + place as int_id,
    key_name,
    id
from (with unplaced as materialized (select * from unseen),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as numbered;

select * from `_scratch`;

select
    seen.table_id,
    seen.batch_date,
    seen.row_id,
    seen.seen_date,
    case seen.key_name when 'customer_id' then 1 when 'email' then 2 when 'phone' then 3 when 'client_id' then 4 when 'gclid' then 5 when 'order_id' then 6 end as key_type,
    dictionary.int_id,
    seen.other_keys,
    seen.row_count,
    seen.first_seen,
    seen.last_seen,
    seen.person_name,
    seen.is_past,
    seen.fingerprint,
    if(
        seen.other_keys = 0 and seen.person_name is null and seen.key_name in ('client_id'),
        if(seen.table_id = 1, seen.batch_date, <date>),
        null
    ) as lone_date
from `_scratch` as seen
inner join `shop`.`id_dictionary` as dictionary on seen.key_name = dictionary.key_name and seen.id = dictionary.id;

select
    table_id,
    case table_id when 1 then 'ga4_events' when 2 then 'contacts' when 3 then 'orders' when 4 then 'cookie_consent' end as table_name,
    batch_date,
    key_name,
    dropped_for as reason,
    cast(sum(row_count) as int64) as row_count
from `_scratch`
where dropped_for is not null
group by table_id, batch_date, key_name, dropped_for;

<rows of name, value, revision>;

<state entries>;

select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        if(
            false,
            null,
            _id_4
        ) as _once_4,
        _key_4,
        _dropped_4,
        1 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
            or _dropped_4 is not null
,
            1,
            0
        ) as fingerprint
    from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(1, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- GA4's identifier rows in the shape that with_identifiers gives other tables' rows.
select
    'client_id' as _key_1,
    id_1 as _id_1,
    dropped_1 as _dropped_1,
    'customer_id' as _key_2,
    id_2 as _id_2,
    dropped_2 as _dropped_2,
    'gclid' as _key_3,
    id_3 as _id_3,
    dropped_3 as _dropped_3,
    'order_id' as _key_4,
    id_4 as _id_4,
    dropped_4 as _dropped_4,
    event_date as batch_date,
    event_date as seen_date,
    event_count as row_count,
    unix_micros(first_seen_at) as first_seen,
    unix_micros(last_seen_at) as last_seen
from `shop`.`ga4_identifiers`
where `event_date` in (<date>)) as whole_row) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null or coalesce(_id_4, _dropped_4) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (4)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (5)
        ) as _bit_3,
        if(
            _once_4 is null,
            0,
            cast(1 as int64) << (6)
        ) as _bit_4,
        581 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 when 4 then _key_4 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 when 4 then _once_4 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 when 4 then _dropped_4 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3 | _bit_4
            when 2 then 0 | _bit_1 | _bit_3 | _bit_4
            when 3 then 0 | _bit_1 | _bit_2 | _bit_4
            when 4 then 0 | _bit_1 | _bit_2 | _bit_3
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3, 4]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        2 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
,
            1,
            0
        ) as fingerprint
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
    unicode(cast(text_customer_id as string)) between 33 and 126 and unicode(right(cast(text_customer_id as string), 1)) between 33 and 126,
    cast(text_customer_id as string),
    regexp_replace(cast(text_customer_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(text_email as string)) between 33 and 126 and unicode(right(cast(text_email as string), 1)) between 33 and 126,
    cast(text_email as string),
    regexp_replace(cast(text_email as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'phone' as _key_3,
                    if(
    unicode(cast(text_phone as string)) between 33 and 126 and unicode(right(cast(text_phone as string), 1)) between 33 and 126,
    cast(text_phone as string),
    regexp_replace(cast(text_phone as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(2, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`customer_id` as string) as text_customer_id,
        cast(`email` as string) as text_email,
        cast(`phone` as string) as text_phone,
        unix_micros(cast(`updated_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_contacts` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_customer_id,
    text_email,
    text_phone,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_customer_id, text_email, text_phone, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (2)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (3)
        ) as _bit_3,
        582 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3
            when 2 then 0 | _bit_1 | _bit_3
            when 3 then 0 | _bit_1 | _bit_2
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        if(
            false,
            null,
            _id_2
        ) as _once_2,
        _key_2,
        _dropped_2,
        if(
            false,
            null,
            _id_3
        ) as _once_3,
        _key_3,
        _dropped_3,
        3 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
            or _dropped_2 is not null
            or _dropped_3 is not null
,
            1,
            0
        ) as fingerprint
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
    unicode(cast(text_customer_id as string)) between 33 and 126 and unicode(right(cast(text_customer_id as string), 1)) between 33 and 126,
    cast(text_customer_id as string),
    regexp_replace(cast(text_customer_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1,
                    'email' as _key_2,
                    if(
    unicode(cast(text_email as string)) between 33 and 126 and unicode(right(cast(text_email as string), 1)) between 33 and 126,
    cast(text_email as string),
    regexp_replace(cast(text_email as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_2,
                    'order_id' as _key_3,
                    if(
    unicode(cast(text_order_id as string)) between 33 and 126 and unicode(right(cast(text_order_id as string), 1)) between 33 and 126,
    cast(text_order_id as string),
    regexp_replace(cast(text_order_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_3
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(3, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`customer_id` as string) as text_customer_id,
        cast(`email` as string) as text_email,
        cast(`order_id` as string) as text_order_id,
        unix_micros(cast(`ordered_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_orders` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_customer_id,
    text_email,
    text_order_id,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_customer_id, text_email, text_order_id, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null or coalesce(_id_2, _dropped_2) is not null or coalesce(_id_3, _dropped_3) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (1)
        ) as _bit_1,
        if(
            _once_2 is null,
            0,
            cast(1 as int64) << (2)
        ) as _bit_2,
        if(
            _once_3 is null,
            0,
            cast(1 as int64) << (6)
        ) as _bit_3,
        583 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 when 2 then _key_2 when 3 then _key_3 end as key_name,
        case cell when 1 then _once_1 when 2 then _once_2 when 3 then _once_3 end as id,
        case cell when 1 then _dropped_1 when 2 then _dropped_2 when 3 then _dropped_3 end as dropped_for,
        case cell
            when 1 then 0 | _bit_2 | _bit_3
            when 2 then 0 | _bit_1 | _bit_3
            when 3 then 0 | _bit_1 | _bit_2
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1, 2, 3]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part
union all
select * from (-- One row per value of each row of one source. row_id ties a row's values together, and other_keys has a bit for
with filled_rows as (
    select
        if(
            false,
            null,
            _id_1
        ) as _once_1,
        _key_1,
        _dropped_1,
        4 as table_id,
        cast(null as string) as person_name,
        false as is_past,
        batch_date,
        seen_date,
        row_count,
        first_seen,
        last_seen,
        fingerprint + if(
            false
            or _dropped_1 is not null
,
            1,
            0
        ) as fingerprint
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
        then regexp_replace(_text_1, '^[\\s\\p{Z}\\p{Cf}]*\'|^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$|\\p{Cf}', '')
    when starts_with(_text_1, '\'') and not ends_with(_text_1, '\'') then ltrim(substr(_text_1, 2))
    else _text_1
end as _clean_1
            from (
                select
                    *,
                    'client_id' as _key_1,
                    if(
    unicode(cast(text_client_id as string)) between 33 and 126 and unicode(right(cast(text_client_id as string), 1)) between 33 and 126,
    cast(text_client_id as string),
    regexp_replace(cast(text_client_id as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from (-- A source's rows, each with a hash of all its columns. It is even: values.sql says what an odd one means.
select
    *,
    (__native__('(md5_number(create_sort_key(row(4, whole_row), \'asc nulls last\')) >> 65)::bigint') | 1) - 1 as fingerprint
from (-- A table's identifier columns as text: one row per combination, day and batch.
with timed as (
    select
        cast(`client_id` as string) as text_client_id,
        unix_micros(cast(`decided_at` as timestamp)) as seen_micros,
        cast(null as int64) as batch_micros
    from `shop`.`source_cookie_consent` as source_rows
),
dated as (
    select
        *,
        __native__('make_timestamp({0})::date', seen_micros) as seen_date,
        __native__('make_timestamp({0})::date', batch_micros) as batch_date
    from timed
)
select
    text_client_id,
    batch_date,
    seen_date,
    count(*) as row_count,
    min(seen_micros) as first_seen,
    max(seen_micros) as last_seen
from dated
group by text_client_id, batch_date, seen_date) as whole_row) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows) as read_rows
    where false or coalesce(_id_1, _dropped_1) is not null
),
numbered_rows as (
    select
        *,
        if(
            _once_1 is null,
            0,
            cast(1 as int64) << (4)
        ) as _bit_1,
        584 + 4 * (place - 1) as row_id
    from (with unplaced as materialized (select * from filled_rows),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as placed_rows
),
row_values as (
    select
        table_id,
        batch_date,
        row_id,
        seen_date,
        case cell when 1 then _key_1 end as key_name,
        case cell when 1 then _once_1 end as id,
        case cell when 1 then _dropped_1 end as dropped_for,
        case cell
            when 1 then 0
        end as other_keys,
        row_count,
        first_seen,
        last_seen,
        person_name,
        is_past,
        fingerprint
    from numbered_rows
    cross join unnest([1]) as cell
)
select * from row_values
where id is not null or dropped_for is not null) as part;

with unseen as (
    select distinct
        seen.key_name,
        seen.id
    from (
        select key_name, id from `_scratch`
    ) as seen
    left join `shop`.`id_dictionary` as known on seen.key_name = known.key_name and seen.id = known.id
    where seen.id is not null and known.int_id is null
)
select
    34 + place as int_id,
    key_name,
    id
from (with unplaced as materialized (select * from unseen),
placed as materialized (select *, row_number() over () as place from unplaced)
select * from placed) as numbered;

(false
or (
    table_id = 2
)
or (
    table_id = 3
)
or (
    table_id = 4
)) and (lone_date is null or lone_date in (<date>));

false
or (
    table_id = 2
)
or (
    table_id = 3
)
or (
    table_id = 4
);
