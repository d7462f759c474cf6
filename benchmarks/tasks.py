"""Time the similarity tasks on five runs, and BERT on PPDB's rated pairs.

python benchmarks/tasks.py similarity DATA
python benchmarks/tasks.py encoder DATA [--jobs N] [--db DB]

DATA is the folder that the studies read. With --db, the cosines are kept there.
"""

import argparse
import os
import tempfile
from pathlib import Path

from languages import measure

import wordstab


def similarity(data: Path, db: Path, jobs: int) -> None:
    wordstab.ingest_corpus("sotu", data / "english/speeches-sotu/sotu.tar.xz", db=db)
    # One epoch, since how good the vectors are does not change the time.
    wordstab.train("sotu", name="sotu", algorithm="cbow", epochs=1, runs=5, jobs=jobs, db=db)
    sets = data / "benchmarks"
    wordstab.ingest_benchmark("men", sets / "word-similarity/EN-MEN-TR-3k.txt", db=db)
    wordstab.ingest_benchmark("sts", sets / "stsbenchmark", db=db)
    wordstab.ingest_benchmark("sick", sets / "sick", db=db)
    wordstab.ingest_benchmark("activities", sets / "human-activity", db=db)
    print("Three sets of words and three of sentences:", measure("evaluate", "sotu", "--db", db))


def encoder(data: Path, db: Path, jobs: int) -> None:
    rated = data / "paraphrases/ppdb-human-labels/ppdb-sample.tsv"
    pairs = wordstab.ingest_paraphrases("ppdb", rated, db=db)["pairs"]
    command = ("analyze", "paraphrases", "ppdb", "google-bert/bert-base-uncased", "--replace")
    print(f"{pairs:,} pairs:", measure(*command, "--device", "cpu", "--threads", jobs, "--db", db))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["similarity", "encoder"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--db", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WORDSTAB_CACHE"] = scratch  # so that fetched benchmarks do not join in
        job = similarity if options.job == "similarity" else encoder
        job(options.data, options.db or Path(scratch, "tasks.duckdb"), options.jobs)


if __name__ == "__main__":
    main()
