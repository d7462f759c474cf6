"""Downstream tasks: how good each run is, beside how stable."""
