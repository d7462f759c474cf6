-- One row per base table, with its columns in order.
select table_name as name, list(column_name order by column_index) as columns
from duckdb_columns()
semi join duckdb_tables() using (database_name, schema_name, table_name)
where database_name = current_database() and schema_name = 'store'
group by table_name
