"""Paraphrase sets: rated, labelled or word-aligned pairs of phrases."""
