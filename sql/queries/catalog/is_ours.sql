select count(*) = 2
from duckdb_tables()
where schema_name = 'store' and table_name in ('migrations', 'definitions')
