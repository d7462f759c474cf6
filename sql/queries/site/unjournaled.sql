-- SQLite. A file that fails half-way is thrown away whole.
pragma journal_mode = off;
pragma synchronous = off
