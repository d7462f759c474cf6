"""`contrast`, `timeline` and `uses`: from metadata to a design, and from findings to tables."""
