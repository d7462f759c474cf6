select current_database() as name, readonly, path from duckdb_databases() where database_name = name
