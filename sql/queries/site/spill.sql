-- Large sorts and joins use the disk, since DuckDB would take most of the memory.
set temp_directory = $folder;
set memory_limit = '900MB'
