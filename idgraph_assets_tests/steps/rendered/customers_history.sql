-- revision 1

select
    master.*,
    <timestamp> as valid_from,
    cast(null as timestamp) as valid_to
from `shop`.`customers` as master;

<rows of name, value, revision>;

<state entries>;

select history.* replace (<timestamp> as valid_to)
from `shop`.`customers_history` as history
left join `shop`.`customers` as master on history.`person_id` = master.`person_id`
where
    history.valid_to is null
    and (
        master.`person_id` is null
        or master.`email` is distinct from history.`email`
        or master.`name` is distinct from history.`name`
        or master.`phone` is distinct from history.`phone`
        or master.`city` is distinct from history.`city`
        or master.`first_channel` is distinct from history.`first_channel`
    );

select * from `_scratch`;

select
    master.*,
    <timestamp> as valid_from,
    cast(null as timestamp) as valid_to
from `shop`.`customers` as master
left join `shop`.`customers_history` as history on master.`person_id` = history.`person_id` and history.valid_to is null
where
    history.valid_from is null;

valid_to is null
and `person_id` in (select closed.`person_id` from `_scratch` as closed);
