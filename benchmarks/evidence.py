"""Consensus vectors and the test against runs, on two ensembles of each corpus.

python benchmarks/evidence.py DATA [--work FOLDER]
"""

from compare import CORPORA, RUNS, arguments, ingest

import wordstab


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
