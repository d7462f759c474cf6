"""Are the native trainers as stable as their peers, and as good? Prints two Markdown tables."""

import argparse
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
from peers import cached, gensim_run, native_run, read_corpus, stanford_run, write_text
from scipy.stats import spearmanr

from wordstab.arrays import EncodedCorpus, Ids, Space, Vectors
from wordstab.compute.training.text import training_text
from wordstab.options.settings import Settings

K = 10
TOLERANCE = 0.01
SIMILARITY_SETS = ("EN-WS-353-ALL", "EN-SIMLEX-999", "EN-MEN-TR-3k")
TRAINERS = {
    "skip-gram 100": Settings(),
    "CBOW 300": Settings(algorithm="cbow", dim=300),
    "GloVe 100": Settings(algorithm="glove"),
}


def unit_vectors(space: Space, words: Sequence[str]) -> Vectors:
    rows = {word: row for row, word in enumerate(space.words)}
    vectors = space.vectors[[rows[word] for word in words]]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def neighbors(vectors: Vectors) -> Ids:
    found = []
    for first in range(0, len(vectors), 1000):
        cosines = vectors[first : first + 1000] @ vectors.T
        np.fill_diagonal(cosines[:, first:], -np.inf)
        found.append(np.argpartition(cosines, -K)[:, -K:].copy())
    return np.concatenate(found)


def overlap(pairs: Iterable[tuple[Ids, Ids]]) -> float:
    return float(np.mean([(a[:, :, None] == b[:, None, :]).sum() / a.size for a, b in pairs]))


def stabilities(peers: Sequence[Vectors], ours: Sequence[Vectors]) -> tuple[float, float, float]:
    """Mean overlap within the peer's runs, within ours, and between the two."""
    theirs, own = [neighbors(run) for run in peers], [neighbors(run) for run in ours]
    return (
        overlap(combinations(theirs, 2)),
        overlap(combinations(own, 2)),
        overlap(product(theirs, own)),
    )


def similarity_scores(runs: Sequence[Vectors], words: Sequence[str], path: Path) -> list[float]:
    rows = {word: row for row, word in enumerate(words)}
    rated = [line.lower().split() for line in path.read_text(encoding="utf-8").splitlines()]
    known = [(rows[a], rows[b], float(rating)) for a, b, rating in rated if {a, b} <= rows.keys()]
    left, right, ratings = map(list, zip(*known, strict=True))
    return [spearmanr((run[left] * run[right]).sum(axis=1), ratings).statistic for run in runs]


def compare(
    corpus: EncodedCorpus, settings: Settings, options: argparse.Namespace, folder: Path
) -> tuple[list[str], list[str]]:
    """The cells of one row of each table."""
    text, file = training_text(corpus, settings.min_count), write_text(corpus, folder / "text")
    is_glove = settings.algorithm == "glove"
    peer = partial(stanford_run, options.glove_build) if is_glove else gensim_run
    runs = options.glove_runs if is_glove else options.runs
    # Other seeds than the peer's, lest the two start from the same vectors.
    native = [native_run(text, settings, 1000 + seed)[0] for seed in range(1, runs + 1)]
    trained = native[0].vectors.any(axis=1)
    words = [word for word, kept in zip(text.words, trained, strict=True) if kept]
    words = [word for word in words if len(word.split()) == 1]
    ours = [unit_vectors(space, words) for space in native]
    theirs = [
        unit_vectors(cached(options.cache or folder, peer, file, settings, seed), words)
        for seed in range(1, runs + 1)
    ]

    within_peer, *others = stabilities(theirs, ours)
    agrees = all(abs(value - within_peer) <= TOLERANCE for value in others)
    stability = [f"{value:.3f}" for value in (within_peer, *others)] + ["yes" if agrees else "NO"]
    similarity = []
    for name in SIMILARITY_SETS:
        path = options.data / "benchmarks" / "word-similarity" / f"{name}.txt"
        spread = similarity_scores(theirs, words, path)
        mean = np.mean(similarity_scores(ours, words, path))
        mark = "" if min(spread) <= mean <= max(spread) else " *"
        similarity.append(f"{mean:.3f} ({min(spread):.3f} to {max(spread):.3f}){mark}")
    return [str(runs), *stability], similarity


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("corpora", nargs="+", help="names of English corpora in the database")
    parser.add_argument("--data", type=Path, required=True, help="the folder of research data")
    parser.add_argument("--glove-build", type=Path, help="the folder of Stanford's programs")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--glove-runs", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the peers' vectors")
    options = parser.parse_args()

    stability, similarity = [], []
    for name in options.corpora:
        corpus = read_corpus(options.database, name)
        for trainer, settings in TRAINERS.items():
            if settings.algorithm != "glove" or options.glove_build:
                with tempfile.TemporaryDirectory() as folder:
                    overlaps, scores = compare(corpus, settings, options, Path(folder))
                stability.append([name, trainer, *overlaps])
                similarity.append([name, trainer, *scores])
    columns = ["runs", "within the peer", "within ours", "between", f"within {TOLERANCE}"]
    print_table(["corpus", "trainer", *columns], stability)
    print_table(["corpus", "trainer", *SIMILARITY_SETS], similarity)


if __name__ == "__main__":
    main()
