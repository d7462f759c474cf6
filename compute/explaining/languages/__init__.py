"""Whether the typology of a language predicts the stability of its embeddings."""
