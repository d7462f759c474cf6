"""The commands, each of which is derived from a function of the Python API."""
