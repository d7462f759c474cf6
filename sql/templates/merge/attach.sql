attach {{ path | literal }} as wordstab_other (read_only)
