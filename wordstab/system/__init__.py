"""Files, disks and processes."""
