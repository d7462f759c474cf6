"""Downloads of public data, each file pinned to a commit and a hash."""
