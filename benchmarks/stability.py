"""Do the intervals of stability cover, and do citable neighbours come back in other texts?

python benchmarks/stability.py intervals|citable DB [--work FOLDER]

DB has the corpora sotu, reviews, wiki and acl. Trained neighbours are kept in the work folder.
"""

import argparse
import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

from wordstab.arrays import EncodedCorpus
from wordstab.compute.training import running, sampling
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.compute.training.text import members
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.options.settings import Settings

K, MANY_RUNS, DRAWS, LEAST_USES = 10, 30, 50, 20
INTERVALS = [
    ("wiki", 150_000, {"vary": "bootstrap", "epochs": 52}),
    ("sotu", 200_000, {"algorithm": "cbow", "vary": "bootstrap", "epochs": 45}),
    ("reviews", 150_000, {"algorithm": "glove", "vary": "bootstrap", "epochs": 50, "dim": 50}),
    ("reviews", 150_000, {"vary": "seed", "epochs": 52}),
    ("acl", 200_000, {"algorithm": "cbow", "vary": "seed", "epochs": 5}),
]
HALVES = [
    ("sotu", 300_000, 37),
    ("acl", 500_000, 28),
    ("reviews", 600_000, 26),
    ("wiki", 10**6, 20),
]


def part(db, name, tokens, skipped=0):
    """Random documents with about so many tokens, after those that hold the `skipped` tokens."""
    with Database(db).read() as session:
        corpus = require_corpus(session, name).folder.load()
    order = np.random.default_rng(0).permutation(corpus.document_count)
    ends = np.diff(corpus.sentence_starts[corpus.document_starts])[order].cumsum()
    documents = np.sort(order[(ends > skipped) & (ends <= skipped + tokens)])
    sentences, _ = members(corpus.document_starts, documents)
    places, _ = members(corpus.sentence_starts, sentences)
    return EncodedCorpus(
        corpus.words,
        corpus.tokens[places],
        np.append(0, np.diff(corpus.sentence_starts)[sentences].cumsum()),
        np.append(0, np.diff(corpus.document_starts)[documents].cumsum()),
    )


def trained(corpus, runs, settings):
    """The ids of the words that all runs have, and each run's neighbours of them."""
    ids, found = {word: number for number, word in enumerate(corpus.words)}, []
    for run in range(1, runs + 1):
        drawn = sampling.draw_sentences(corpus, settings, 7, run)
        text = running.run_text(corpus, drawn, settings, run)
        space = running.train_space(text, settings, run, lambda done: None)
        words = np.array([ids[word] for word in space.words])
        found.append(dict(zip(words, words[nearest_neighbors(space, K).rows], strict=True)))
    common = sorted(set.intersection(*map(set, found)))
    return np.array(common), np.array([[lists[word] for word in common] for lists in found])


def kept(path, make):
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def estimates(overlaps):
    """Each word's stability and error, and the error of their mean, as docs/methods.md has them."""
    n, sums = len(overlaps), overlaps.sum(axis=1)
    stability = sums.sum(axis=0) / (n * (n - 1))
    left_out = (sums.sum(axis=0) - 2 * sums) / ((n - 1) * (n - 2))
    own = (n - 1) * left_out.var(axis=0)
    share = (stability * K * (n - 1) + 2) / (K * (n - 1) + 4)
    usual = share * (1 - share) * own.sum() / (share * (1 - share)).sum()
    correction = (1.8 / n + 2 / (n * (n - 1))) / (1.8 / n + 4 / (n * (n - 2)))
    error = np.sqrt(correction * ((n - 1) * own + 25 * usual) / (n + 24))
    return stability, error, np.sqrt((n - 1) * left_out.mean(axis=1).var())


def coverage(lists, runs, random):
    """A few runs against all the others, whose own error is allowed for."""
    overlaps = np.zeros((len(lists), *lists.shape[:2]), np.float32)
    for a, b in combinations(range(len(lists)), 2):
        shared = (lists[a, :, :K, None] == lists[b, :, None, :K]).sum(axis=(1, 2))
        overlaps[a, b] = overlaps[b, a] = shared / K
    words, means = [], []
    for _ in range(DRAWS):
        sides = np.split(random.permutation(len(lists)), [runs])
        few, many = (estimates(overlaps[np.ix_(side, side)]) for side in sides)
        gaps = few[0] - many[0]
        words.append(np.mean(abs(gaps) < 1.96 * np.hypot(few[1], many[1])))
        reach = np.hypot(stats.t.ppf(0.975, runs - 1) * few[2], 1.96 * many[2])
        means.append(abs(gaps.mean()) < reach)
    return f"{runs} runs: words {np.mean(words):.3f}, mean {np.mean(means):.2f}"


def intervals(db, work):
    for number, (name, tokens, settings) in enumerate(INTERVALS):
        corpus = part(db, name, tokens)
        lists = kept(
            work / f"intervals-{number}",
            lambda corpus=corpus, it=settings: trained(corpus, MANY_RUNS, Settings(**it))[1],
        )
        random = np.random.default_rng(0)
        print(name, settings, *(coverage(lists, runs, random) for runs in (3, 5, 10)), sep="; ")


def citable(db, work):
    for name, tokens, epochs in HALVES:
        corpora = [part(db, name, tokens, skipped) for skipped in (0, tokens)]
        settings = Settings(vary="bootstrap", epochs=epochs)
        halves = kept(
            work / f"citable-{name}",
            lambda corpora=corpora, it=settings: [trained(each, 5, it) for each in corpora],
        )
        size = len(corpora[0].words)
        uses = np.minimum(*(np.bincount(it.tokens, minlength=size) for it in corpora))
        pairs = [
            np.unique_counts(words[:, None].astype(np.int64) * size + lists[..., :K])
            for words, lists in halves
        ]
        rows = []
        for corpus, (keys, runs), (others, _) in zip(corpora, pairs, pairs[::-1], strict=True):
            documents, is_back = corpus.units_using()[keys % size], np.isin(keys, others)
            rows.append(np.c_[runs, documents, is_back][uses[keys // size] >= LEAST_USES])
        runs, documents, is_back = np.vstack(rows).T
        for least_runs, least_documents in ((3, 1), (4, 1), (4, 5), (4, 10), (4, 20)):
            passes = (runs >= least_runs) & (documents >= least_documents)
            print(
                f"{name}: {least_runs} runs, {least_documents} documents: "
                f"{is_back[passes].mean():.2f} come back, and {is_back[~passes].mean():.2f} of "
                "the rest"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["intervals", "citable"])
    parser.add_argument("db", type=Path)
    parser.add_argument("--work", type=Path, default=Path("stability-benchmark"))
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    with threadpool_limits(1):
        {"intervals": intervals, "citable": citable}[options.measure](options.db, options.work)
