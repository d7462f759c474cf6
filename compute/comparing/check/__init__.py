"""The mathematics of `check`, as functions of arrays."""
