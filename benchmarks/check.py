"""The whole `wordstab check` command on two files, against two bare FAISS searches.

python benchmarks/check.py [--words 50000] [--dim 300] [--format binary]
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import faiss
import numpy as np
from gensim.models import KeyedVectors


@contextmanager
def timed(label):
    def cpu():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    yield
    wall = time.perf_counter() - wall_before
    print(f"{label}: {wall:.1f} s, {cpu() - cpu_before:.1f} s of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--format", choices=["binary", "text"], default="binary")
    options = parser.parse_args()
    random = np.random.default_rng(0)
    old = random.standard_normal((options.words, options.dim), np.float32)
    spaces = [old, old + 0.2 * random.standard_normal(old.shape, np.float32)]
    print(f"{os.cpu_count()} cores, {faiss.omp_get_max_threads()} threads")

    with timed("two FAISS searches"):
        for vectors in spaces:
            faiss.normalize_L2(vectors)
            index = faiss.IndexFlatIP(options.dim)
            index.add(vectors)
            index.search(vectors, 11)

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{side}.{options.format}" for side in "ab"]
        for file, vectors in zip(files, spaces, strict=True):
            keyed = KeyedVectors(options.dim)
            keyed.add_vectors([f"w{row}" for row in range(options.words)], vectors)
            keyed.save_word2vec_format(file, binary=options.format == "binary")
        command = [sys.executable, "-m", "wordstab", "check", *files, "--min-overlap", "0.1"]
        with timed(f"check, word2vec {options.format}"):
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
