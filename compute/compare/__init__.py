"""Two ensembles word by word: the overlap, the noise to hold it against, and the test."""
