"""Vectors that were trained elsewhere."""
