"""The Datasette site and its charts."""
