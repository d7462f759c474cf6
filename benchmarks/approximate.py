"""Approximate against exact neighbour search, on one thread, for the first run of an ensemble.

    python benchmarks/approximate.py DB ENSEMBLE

The time of a bare faiss.knn is extrapolated from a sample.
"""

import argparse
import time

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from wordstab.arrays import Space
from wordstab.compute.training.search.approximate import approximate_neighbors
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.db import Database
from wordstab.db.ensembles import require_finished

FAISS_QUERIES = 4096


def bare_faiss_seconds(space: Space, depth: int) -> float:
    units = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True)
    queries = np.random.default_rng(0).permutation(units)[:FAISS_QUERIES]
    started = time.process_time()
    faiss.knn(queries, units, depth + 1, faiss.METRIC_INNER_PRODUCT)
    return (time.process_time() - started) * len(units) / len(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Database)
    parser.add_argument("ensemble")
    arguments = parser.parse_args()
    with arguments.db.read() as session:
        space = next(require_finished(session, arguments.ensemble).spaces())
    depth = 25
    with threadpool_limits(1):
        started = time.process_time()
        truth = nearest_neighbors(space, depth).rows
        exact = time.process_time() - started
        started = time.process_time()
        found, reported = approximate_neighbors(space, depth)
        seconds = time.process_time() - started
        bare = bare_faiss_seconds(space, depth)
    recalls = (truth[:, :, None] == found.rows[:, None]).any(axis=2).mean(axis=1)
    print("{:,} words, {} dimensions,".format(*space.vectors.shape), depth, "neighbours")
    print(f"approximate: {seconds:.1f} s CPU")
    print(f"exact: {exact:.1f} s, {exact / seconds:.1f} times as long")
    print(f"faiss.knn: {bare:.1f} s, {bare / seconds:.1f} times as long")
    print(f"recall: {reported:.4f} reported, {recalls.mean():.4f} over all words")
    print(f"    {recalls[:1000].mean():.4f} over the 1,000 most frequent")
    print(f"    {np.mean(recalls == 1):.1%} of words have all their neighbours")
    print(f"    {np.mean(recalls < 0.9):.2%} have under 90%, and the worst {recalls.min():.0%}")


if __name__ == "__main__":
    main()
