-- One row per column of the views and tables in main.
select table_name as relation, column_name as name, data_type as type, comment as description
from duckdb_columns()
where schema_name = 'main' and database_name = current_database() and not internal
order by table_name, column_index
