"""Consensus vectors and the test against runs, on two ensembles of each corpus.

python benchmarks/evidence.py DATA [--work FOLDER]
"""

import argparse
from pathlib import Path

import wordstab

CORPORA = {
    "reviews": ("english/reviews-movies/movie_reviews.zip", {"format": "sentences"}),
    "encyclopedia": ("english/encyclopedia-wikipedia/wikipedia.tar.xz", {}),
}
TOKENS, RUNS = 1_000_000, 5


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("compare-benchmark"))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    return options


def ingest(name, options):
    """The database, once it has a million tokens of this corpus under its name."""
    db = options.work / f"{name}.duckdb"
    if not db.exists() or name not in [row["name"] for row in wordstab.list_contents(db=db)]:
        path, reading = CORPORA[name]
        wordstab.ingest_corpus("whole", options.data / path, language="en", db=db, **reading)
        wordstab.ingest_subset(name, "whole", max_tokens=TOKENS, db=db)
    return db


def measure(name, db, work):
    first, second = ensembles = [f"{name}-{seed}" for seed in (1, 2)]
    for seed, ensemble in enumerate(ensembles, 1):
        wordstab.train(
            name, name=ensemble, runs=RUNS, seed=seed, vary="seed", epochs=5, jobs=1, db=db
        )

    def export(ensemble, run=None):
        path = work / f"{ensemble}-{run or 'consensus'}.parquet"
        return wordstab.export_vectors(ensemble, path, run=run, replace=True, db=db).path

    compared = wordstab.compare(first, second, db=db)
    single = compared.mean_overlap
    averaged = wordstab.check(export(first), export(second), min_overlap=0).mean_overlap
    print(
        f"{name}: single runs overlap {single:.3f}, consensus spaces {averaged:.3f}; "
        f"{(1 - averaged) / (1 - single):.2f} of the disagreement is left"
    )
    low_p = sum(row["p_value"] < 0.05 for row in compared.rows) / compared.words
    print(
        f"{name}: against runs, {compared.changed_words} of {compared.words} words have "
        f"q < 0.05, and {low_p:.3f} have p < 0.05"
    )


if __name__ == "__main__":
    options = arguments(__doc__)
    for name in CORPORA:
        measure(name, ingest(name, options), options.work)
