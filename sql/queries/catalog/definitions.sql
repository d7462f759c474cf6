-- The views and macros that wordstab made. Replacing a view drops its comment.
select name, kind, digest, kind != 'view' or comment is not null as is_intact
from store.definitions
left join (from duckdb_views() where database_name = current_database())
    on name = schema_name || '.' || view_name
