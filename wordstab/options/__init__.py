"""What a user may ask for, and how her arguments are checked."""
