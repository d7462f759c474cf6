"""A reader for each format of vectors."""
