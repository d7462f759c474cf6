"""Ensembles: what is missing, the text that each run gets, and the run itself."""
