"""Time the pair ridge, the word features and the summary views.

python benchmarks/explain.py ridge
python benchmarks/explain.py features DATA_FOLDER
python benchmarks/explain.py views DATABASE
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa

import wordstab
from wordstab.arrays import UNIVERSAL_TAGS
from wordstab.compute.explaining.entropy import measure_entropies
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import join_study
from wordstab.db.names import names_of
from wordstab.db.words import word_ids

# Burdick's design: 7 domains, 3 algorithms and 5 dimensions, on 2,521 shared words.
VOCABULARIES = (5787, 11182, 7212, 10508, 5967, 24144, 43888)
ALGORITHMS = ("skipgram", "glove", "ppmi")
DIMENSIONS = (50, 100, 200, 400, 800)
SHARED_WORDS = 2521
PLANTED = {"same_domain": 0.2, "same_algorithm": 0.1}

VIEWS = Path(__file__).parent.parent / "sql" / "views" / "explain"
# These have a row for each word, and are not summaries.
LISTINGS = {"custom_word_features", "run_word_features"}


@contextmanager
def timed(label):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{label}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")


def made_up_lexicon(path, words, random):
    rows = [
        f"{word},{tag},{random.integers(1, 30)},{random.integers(1, 6)}\n"
        for word in words
        for tag in random.choice(UNIVERSAL_TAGS, random.integers(1, 3), replace=False)
    ]
    path.write_text("word,pos,senses,syllables\n" + "".join(rows))
    return path


def made_up_corpus(session, name, ids, random):
    frequencies = 5 + (50 * len(ids) / (1 + random.permutation(len(ids)))).astype(int)
    corpus = session.insert(
        "store.corpora", corpus=name, language="eng", origin={}, documents=1, sentences=10**5,
        tokens=int(frequencies.sum()), types=len(ids), is_parsed=False, tokens_digest="", folder="",
    )  # fmt: skip
    firsts = random.integers(10**5, size=len(ids))
    words = pa.table({"word_id": ids, "frequency": frequencies, "first_sentence": firsts})
    session.append("store.corpus_words", words, corpus_id=corpus["corpus_id"])
    return corpus["corpus_id"]


def made_up_ensemble(session, corpus_id, algorithm, dim, shared):
    ensemble_id = session.insert(
        "store.ensembles", ensemble=f"{corpus_id}-{algorithm}-{dim}", corpus_id=corpus_id,
        settings={"algorithm": algorithm}, changes={}, depth=10, ks=[10], is_measured=True,
        is_approximate=False,
    )["ensemble_id"]  # fmt: skip
    run_id = session.insert(
        "store.runs", ensemble_id=ensemble_id, run=1, words=len(shared), dim=dim, search_seconds=0,
        versions={}, vectors_file="", created_at="2000-01-01",
    )["run_id"]  # fmt: skip
    words = pa.table({"word_id": shared})
    session.append("store.run_words", words, run_id=run_id, norm=1, nearest_similarity=1)
    return ensemble_id, corpus_id, algorithm


def made_up_study(db, dimensions, shared_words):
    """Stored overlaps with known effects, since training 525 runs is not what is timed."""
    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(max(VOCABULARIES))]
    lexicon = made_up_lexicon(db.with_suffix(".csv"), words[:shared_words], random)
    wordstab.ingest_lexicon(lexicon, db=db)
    with Database(db).write() as session:
        ids = word_ids(session, words)
        shared, of_word = ids[:shared_words], random.random(shared_words) / 4
        corpora = [made_up_corpus(session, f"c{n}", ids[:n], random) for n in VOCABULARIES]
        members = [
            made_up_ensemble(session, *each, shared)
            for each in product(corpora, ALGORITHMS, dimensions)
        ]
        for place, (a, corpus, algorithm) in enumerate(members):
            others, corpora_b, algorithms_b = map(np.array, zip(*members[place:], strict=True))
            of_pair = PLANTED["same_domain"] * (corpora_b == corpus)
            of_pair += PLANTED["same_algorithm"] * (algorithms_b == algorithm)
            scores = of_pair[:, None] + of_word + random.random((len(others), shared_words)) / 4
            within = pa.table({"word_id": shared, "stability": scores[0]})
            session.append("store.stabilities", within, ensemble_id=a, k=10)
            pair_ids = 1000 * a + others[1:]
            pairs = pa.table({"pair_id": pair_ids, "other_ensemble_id": others[1:]})
            session.append("store.pairs", pairs, ensemble_id=a, k=10, words=shared_words)
            between = {
                "pair_id": np.repeat(pair_ids, shared_words),
                "word_id": np.tile(shared, len(pair_ids)),
                "stability": scores[1:].ravel(),
            }
            session.append("store.pair_words", pa.table(between))
        join_study(session, "made-up", [row["ensemble"] for row in session.select("ensembles")])


def largest_gap_to_scikit_learn(db):
    import pandas as pd
    from sklearn.linear_model import Ridge

    report = wordstab.analyze_pairs("made-up", db=db)
    rows = wordstab.query("from pair_design('made-up', 10)", db=db).to_pandas()
    counts = [
        sum(pd.get_dummies(rows[f"{of}_{side}"], name, "=", dtype=int) for side in "ab")
        for of, name in (("corpus", "domain"), ("algorithm", "algorithm"))
    ]
    tags = pd.get_dummies(rows[["pos", "secondary_pos"]], prefix_sep="=")
    weights = {row["feature"]: row["weight"] for row in report.weights}
    matrix = pd.concat([rows, tags, *counts], axis=1)[list(weights)].astype(float).fillna(0)
    expected = Ridge(alpha=1, solver="svd").fit(matrix, rows.stability).coef_
    return report.rows, np.abs(expected - list(weights.values())).max()


def in_another_process(function, *arguments):
    """So that its memory does not count towards this one's peak."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def ridge(scratch):
    large, small = scratch / "large.duckdb", scratch / "small.duckdb"
    in_another_process(made_up_study, large, DIMENSIONS, SHARED_WORDS)
    with timed("analyze pairs"):
        report = wordstab.analyze_pairs("made-up", db=large)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{report.rows:,} rows, {len(report.weights)} columns, peak memory {peak:.2f} GB")
    for row in report.weights:
        if row["feature"] in PLANTED:
            print(f"{row['feature']}: planted {PLANTED[row['feature']]}, found {row['weight']:.4f}")
    made_up_study(small, DIMENSIONS[:2], 100)
    print("On {:,} rows, scikit-learn's weights differ by at most {:.1e}".format(
        *largest_gap_to_scikit_learn(small)
    ))  # fmt: skip


def features(scratch, data):
    db = scratch / "features.duckdb"
    with timed("ingest lexicon"):
        wordstab.ingest_lexicon(data / "lexicons", db=db)
    wordstab.ingest_bibles(data / "bibles/eng-kjv.tsv.xz", db=db)
    wordstab.ingest_corpus("fiction", data / "english/fiction-eltec/level1.tar.xz", db=db)
    with Database(db).read() as session:
        corpora = [require_corpus(session, name) for name in names_of(session, "corpus")]
    for corpus in corpora:
        with timed(f"entropy of {corpus.name}, {corpus.tokens:,} tokens"):
            measure_entropies(Database(db), [corpus])
        with timed("its word_features"):
            wordstab.query("from word_features where corpus = ?", [corpus.name], db=db)


def views(db):
    names = sorted({path.stem for path in VIEWS.glob("*.sql")} - LISTINGS)
    with Database(db).read() as session:
        for name in ["stability_by_frequency", "stability_by_pos", *names]:
            with timed(name):
                session.stream(name, lambda kind: [kind], 100_000).read_all()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["ridge", "features", "views"])
    parser.add_argument("path", nargs="?", type=Path)
    asked = parser.parse_args()
    if asked.part != "ridge" and asked.path is None:
        parser.error(f"{asked.part} needs a path")
    with tempfile.TemporaryDirectory() as folder:
        if asked.part == "ridge":
            ridge(Path(folder))
        elif asked.part == "features":
            features(Path(folder), asked.path)
        else:
            views(asked.path)
