{# The statements that the DuckDB engine wraps around queries, in DuckDB's dialect. Arguments come quoted. #}

{% macro attach(path, catalog, read_only) %}
attach {{ path }} as {{ catalog }} (type duckdb{{ ', read_only' if read_only }});
use {{ catalog }}
{% endmacro %}

{% macro create_schema(schema) %}
create schema if not exists {{ schema }}
{% endmacro %}

{% macro merge_row_groups(is_on) %}
{{ 'reset max_vacuum_tasks' if is_on else 'set max_vacuum_tasks = 0' }}
{% endmacro %}

{% macro find_schema(schema) %}
select schema_name from duckdb_schemas()
where database_name = current_database() and lower(schema_name) = lower({{ schema }})
{% endmacro %}

{% macro find_table(schema, name) %}
select table_name from duckdb_tables()
where database_name = current_database() and lower(schema_name) = lower({{ schema }}) and table_name = {{ name }}
{% endmacro %}

{% macro use(schema) %}
use {{ schema }}
{% endmacro %}

{% macro objects(schema) %}
select name, kind, comment
from (
    select database_name, schema_name, table_name as name, 'table' as kind, comment from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'view', comment from duckdb_views() where not internal
    union all
    select database_name, schema_name, function_name, 'macro table', comment from duckdb_functions()
    where function_type = 'table_macro' and not internal
)
where database_name = current_database() and lower(schema_name) = lower({{ schema }})
{% endmacro %}

{% macro select_all(target) %}
select * from {{ target }}
{% endmacro %}

{% macro count_rows(target) %}
select count(*) from {{ target }}
{% endmacro %}

{% macro create(kind, target, query) %}
create or replace {{ kind }} {{ target }} as {{ query }}
{% endmacro %}

{% macro create_empty(target, query) %}
create table {{ target }} as select * from ({{ query }}) limit 0
{% endmacro %}

{% macro create_function(target, parameters, query) %}
create or replace macro {{ target }}({{ parameters | join(', ') }}) as table {{ query }}
{% endmacro %}

{% macro comment(kind, target, text) %}
comment on {{ kind }} {{ target }} is {{ text }}
{% endmacro %}

{% macro annotate(kind, target, text, columns) %}
{% for column, its_text in columns.items() %}
{{ comment('column', target ~ '.' ~ column, its_text) }};
{% endfor %}
{{ comment(kind, target, text) }}
{% endmacro %}

{% macro add_column(target, column, type) %}
alter table {{ target }} add column {{ column }} {{ type }}
{% endmacro %}

{% macro delete_rows(target, condition) %}
delete from {{ target }} where {{ condition }}
{% endmacro %}

{% macro insert_rows(target, query) %}
insert into {{ target }} by name select * from ({{ query }})
{% endmacro %}

{% macro drop(kind, target) %}
drop {{ kind }} if exists {{ target }}
{% endmacro %}

{% macro rename_column(target, old, new) %}
alter table {{ target }} rename column {{ old }} to {{ new }}
{% endmacro %}

{% macro schemas_with(name) %}
select schema_name from duckdb_tables() where database_name = current_database() and table_name = {{ name }}
{% endmacro %}

{# The parameters and the text of a table macro; for a view, NULL and the statement that made it. #}
{% macro definition(schema, name) %}
select parameters, text
from (
    select database_name, schema_name, view_name as name, null as parameters, sql as text from duckdb_views()
    union all
    select database_name, schema_name, function_name, parameters, macro_definition from duckdb_functions()
    where function_type = 'table_macro'
)
where database_name = current_database() and lower(schema_name) = lower({{ schema }}) and name = {{ name }}
{% endmacro %}

{% macro copy_rows(target, source, condition) %}
create table {{ target }} as select * from {{ source }} where {{ condition }}
{% endmacro %}

{# The order of rows is kept, since reading one day of events relies on it. #}
{% macro copy_to(catalog, path) %}
checkpoint {{ catalog }};
set preserve_insertion_order = true;
attach {{ path }} as rewritten (type duckdb);
copy from database {{ catalog }} to rewritten;
detach rewritten;
set preserve_insertion_order = false
{% endmacro %}

{% macro detach(catalog) %}
use memory;
detach {{ catalog }}
{% endmacro %}
