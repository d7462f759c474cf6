"""Analyses of why some words are less stable than others."""
