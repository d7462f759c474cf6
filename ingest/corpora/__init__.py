"""Texts as corpora."""
