-- How many of the views and macros are as this version made them. Replacing one drops its comment.
with present as (
    select database_name, schema_name || '.' || view_name as name, comment from duckdb_views()
    union all
    select database_name, schema_name || '.' || function_name, comment from duckdb_functions()
)

select count(*)
from store.definitions
semi join (from present where database_name = current_database() and comment is not null) using (name)
where digest = $digest
