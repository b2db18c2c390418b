-- revision 1

select
    *,
coalesce(trim(cast(`status` as string)), '') = '' and true as _is_blank,
    (
        status = 'opt_in'
    ) as _is_granted
from `shop`.`source_cookie_consent` as consent_rows;

with consent_rows as (
    select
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
    unicode(cast(`client_id` as string)) between 33 and 126 and unicode(right(cast(`client_id` as string), 1)) between 33 and 126,
    cast(`client_id` as string),
    regexp_replace(cast(`client_id` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from (-- The consent table's rows, each with its answer. A row is blank if no column of the condition has a value.
select
    *,
coalesce(trim(cast(`status` as string)), '') = '' and true as _is_blank,
    (
        status = 'opt_in'
    ) as _is_granted
from `shop`.`source_cookie_consent` as consent_rows) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows
),
answers as (
    select
        _key_1 as key_name,
        _id_1 as id,
        _is_granted as is_granted,
        _is_blank as is_blank,
        unix_micros(cast(`decided_at` as timestamp)) as answered_at
    from consent_rows
    where _is_granted is not null
),
refusers as (
    select id from answers where not is_granted
),
latest as (
    select
        dictionary.int_id,
        answers.answered_at,
        logical_or(not answers.is_granted) as is_refused,
        logical_or(not answers.is_granted and not answers.is_blank) as is_stated,
        count(if(answers.is_granted and not answers.is_blank, 1, null)) as grants
    from answers
    inner join `shop`.`id_dictionary` as dictionary on answers.key_name = dictionary.key_name and answers.id = dictionary.id
    where answers.id in (select refusers.id from refusers)
    group by dictionary.int_id, answers.answered_at
    qualify row_number() over (partition by dictionary.int_id order by answers.answered_at is null asc, answers.answered_at desc) = 1
),
refusals as (
    select
        int_id,
        answered_at as refused_at,
        grants,
        if(is_stated, '599c307ec94f9402c5b4', null) as stated_under
    from latest
    where is_refused
)
select *
from refusals
qualify row_number() over (
    partition by int_id
    order by refused_at is null asc, refused_at desc, grants desc, coalesce(stated_under = '599c307ec94f9402c5b4', false) desc
) = 1;

select * from `_scratch`;

<rows of name, value, revision>;

<state entries>;

with consent_rows as (
    select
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
    unicode(cast(`client_id` as string)) between 33 and 126 and unicode(right(cast(`client_id` as string), 1)) between 33 and 126,
    cast(`client_id` as string),
    regexp_replace(cast(`client_id` as string), '^[\\s\\p{Z}\\x{200B}\\x{FEFF}]+|[\\s\\p{Z}\\x{200B}\\x{FEFF}]+$', '')
) as _text_1
                from (-- The consent table's rows, each with its answer. A row is blank if no column of the condition has a value.
select
    *,
coalesce(trim(cast(`status` as string)), '') = '' and true as _is_blank,
    (
        status = 'opt_in'
    ) as _is_granted
from `shop`.`source_cookie_consent` as consent_rows) as raw_rows
            ) as trimmed_rows
        ) as cleaned_rows
    ) as normalized_rows
) as judged_rows
),
answers as (
    select
        _key_1 as key_name,
        _id_1 as id,
        _is_granted as is_granted,
        _is_blank as is_blank,
        unix_micros(cast(`decided_at` as timestamp)) as answered_at
    from consent_rows
    where _is_granted is not null
),
refusers as (
    select id from answers where not is_granted
    union distinct
    select id
    from `shop`.`id_dictionary`
    where int_id in (select stored.int_id from `shop`.`consent_refusals` as stored)
),
latest as (
    select
        dictionary.int_id,
        answers.answered_at,
        logical_or(not answers.is_granted) as is_refused,
        logical_or(not answers.is_granted and not answers.is_blank) as is_stated,
        count(if(answers.is_granted and not answers.is_blank, 1, null)) as grants
    from answers
    inner join `shop`.`id_dictionary` as dictionary on answers.key_name = dictionary.key_name and answers.id = dictionary.id
    where answers.id in (select refusers.id from refusers)
    group by dictionary.int_id, answers.answered_at
    qualify row_number() over (partition by dictionary.int_id order by answers.answered_at is null asc, answers.answered_at desc) = 1
),
refusals as (
    select
        int_id,
        answered_at as refused_at,
        grants,
        if(is_stated, '599c307ec94f9402c5b4', null) as stated_under
    from latest
    where is_refused
    union all
    select
        stored.int_id,
        stored.refused_at,
        stored.grants,
        stored.stated_under
    from `shop`.`consent_refusals` as stored
    left join latest on stored.int_id = latest.int_id and not latest.is_refused
    where not case
        when latest.int_id is null then false
        when latest.answered_at is distinct from stored.refused_at
            then coalesce(latest.answered_at > stored.refused_at, stored.refused_at is null)
        when stored.refused_at is null then latest.grants > stored.grants
        else latest.grants > stored.grants and (false or stored.stated_under is distinct from '599c307ec94f9402c5b4')
    end
)
select *
from refusals
qualify row_number() over (
    partition by int_id
    order by refused_at is null asc, refused_at desc, grants desc, coalesce(stated_under = '599c307ec94f9402c5b4', false) desc
) = 1;

true;
