attach {{ path | literal }} as wordstab_copy (read_write, storage_version 'v1.4.0');
copy from database {{ name | identifier }} to wordstab_copy;
detach wordstab_copy
