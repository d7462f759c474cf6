"""Figures to cite, in one ensemble or as differences: axes, similarities and associations."""
