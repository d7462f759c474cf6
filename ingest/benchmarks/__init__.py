"""Evaluation sets: rated pairs, labelled texts and tagged sentences."""
