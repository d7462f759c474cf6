"""Which words and neighbours hold when embeddings are trained again."""
