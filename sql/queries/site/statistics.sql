-- SQLite. With statistics, a filter on the word alone can skip through an index's ensembles.
analyze
