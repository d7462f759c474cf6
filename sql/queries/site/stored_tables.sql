-- The base tables, and the name under which their database is attached.
select database_name, table_name
from duckdb_tables()
where schema_name = 'store' and database_name = current_database()
