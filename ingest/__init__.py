"""Users' files into the database."""
