-- One row per column that refers to a table's primary key, by the naming rule of the schema.
with keys as (
    select table_name as parent, constraint_column_names[1] as key
    from duckdb_constraints()
    where database_name = current_database() and schema_name = 'store' and constraint_type = 'PRIMARY KEY'
)

select parent, key, columns.table_name as child, column_name
from keys
join duckdb_columns() as columns on column_name = key or ends_with(column_name, '_' || key)
semi join duckdb_tables() as tables using (database_name, schema_name, table_name)
where columns.database_name = current_database()
    and columns.schema_name = 'store'
    and ends_with(key, '_id')
    and (columns.table_name, column_name) != (parent, key)
