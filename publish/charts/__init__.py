"""The charts: each is a function from rows of the public views to a matplotlib figure."""
