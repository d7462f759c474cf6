"""Contextual encoders, probed with paraphrases."""
