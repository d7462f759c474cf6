"""Error rates and power of `wordstab compare`, on real text with planted changes.

    python benchmarks/compare.py DATA [--work FOLDER]

It calls the functions that the command calls, without the database. Finished cases are kept in
the work folder, so an interrupted benchmark goes on where it stopped.
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control
from threadpoolctl import threadpool_limits

import wordstab
from wordstab.compute.comparing import scoring, splits
from wordstab.compute.comparing.alignment import common_words, restricted
from wordstab.compute.comparing.overlaps import Tally
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.compute.training.seeds import derive_seed
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.options.settings import Settings

CORPORA = {
    "reviews": ("english/reviews-movies/movie_reviews.zip", {"format": "sentences"}),
    "encyclopedia": ("english/encyclopedia-wikipedia/wikipedia.tar.xz", {}),
}
TOKENS, RUNS, SPLITS, MIN_FREQUENCY, K = 1_000_000, 5, 20, 20, 25
SWAPPED, THINNED = 20, 10
EXTRA_SPLITS = 10  # for the three further cases, to save time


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


def by_topic(corpus):
    """Halves along the first principal component of the documents' tf-idf."""
    from sklearn.decomposition import PCA
    from sklearn.feature_extraction.text import TfidfTransformer

    sizes = np.diff(corpus.sentence_starts[corpus.document_starts])
    cells = np.repeat(np.arange(len(sizes)), sizes), corpus.tokens
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(
        csr_array((np.ones(len(corpus.tokens)), cells))
    )
    # Without function words, or the component would be the documents' length.
    content = np.argsort(-np.bincount(corpus.tokens))[300:5000]
    long = sizes >= 1000
    topic = PCA(1, random_state=0).fit(weights[long][:, content]).transform(weights[:, content])
    order = np.argsort(topic[:, 0])
    cut = np.searchsorted(np.cumsum(sizes[order]), sizes.sum() / 2)
    return np.sort(order[:cut]), np.sort(order[cut:])


def plant(a, b, seed):
    """B with pairs of mid-frequency words swapped, and two uses in three of other words deleted."""
    random = np.random.default_rng(seed)
    counts = np.array([np.bincount(part.tokens, minlength=len(a.words)) for part in (a, b)])
    least = max(MIN_FREQUENCY, 80 * min(len(a.tokens), len(b.tokens)) / TOKENS)
    middling = (counts.min(axis=0) >= least) & (counts.sum(axis=0) <= 400)
    swapped = random.choice(np.flatnonzero(middling), SWAPPED, replace=False)
    frequent = np.setdiff1d(np.flatnonzero(counts.min(axis=0) >= 75), swapped)
    thinned = random.choice(frequent, THINNED, replace=False)
    renamed = np.arange(len(a.words), dtype=np.int32)
    renamed[swapped] = swapped.reshape(-1, 2)[:, ::-1].ravel()
    kept = ~np.isin(b.tokens, thinned) | (random.random(len(b.tokens)) < 1 / 3)
    emptied = np.add.reduceat(kept, b.sentence_starts[:-1], dtype=int) == 0
    kept[b.sentence_starts[:-1][emptied]] = True
    starts = np.concatenate([[0], np.cumsum(kept)])[b.sentence_starts]
    planted = replace(b, tokens=renamed[b.tokens][kept], sentence_starts=starts)
    return planted, [a.words[i] for i in swapped], [a.words[i] for i in thinned]


def ensemble(part, settings, *name):
    return [
        splits.train_part(part, settings, derive_seed(*name, run), lambda _: None)
        for run in range(RUNS)
    ]


def control(corpus, share, settings, *name, count=SPLITS):
    return [
        scoring.train_split(corpus, share, [settings] * 2, derive_seed(*name, each), lambda _: None)
        for each in range(count)
    ]


def overlap_test(runs_a, runs_b, scored, tested):
    """The plain test to beat: overlap at 25 against its mean and spread under the splits."""
    a, b = (
        Tally([nearest_neighbors(run, K).rows for run in runs], K, len(tested))
        for runs in (runs_a, runs_b)
    )
    null = np.array([split.shared[tested, K - 1] / K for split in scored])

    def z_of(overlap, others):
        variance = np.nanvar(others, axis=0, ddof=1)
        return (np.nanmean(others, axis=0) - overlap) / np.sqrt((variance + variance.mean()) / 2)

    z = z_of(a.overlap(b)[tested], null)
    pool = np.concatenate([z_of(null[i], np.delete(null, i, axis=0)) for i in range(len(null))])
    pool = np.sort(pool[np.isfinite(pool)])
    return z, false_discovery_control((len(pool) - np.searchsorted(pool, z) + 1) / (len(pool) + 1))


def judge(a, b, runs_a, runs_b, trained, swapped=(), thinned=()):
    words = sorted(common_words([*runs_a, *runs_b]))
    runs_a, runs_b = ([restricted(run, words) for run in runs] for runs in (runs_a, runs_b))
    frequencies = np.array([splits.frequencies(part, words) for part in (a, b)])
    anchors = scoring.anchor_words(frequencies)
    scored = [scoring.score_split(split, words, anchors, K) for split in trained]
    vectors = [[run.vectors for run in runs] for runs in (runs_a, runs_b)]
    verdicts = scoring.judge_by_splits(*vectors, frequencies, scored, MIN_FREQUENCY)
    tested = np.isfinite(verdicts.z)
    is_swapped, is_thinned = (np.isin(words, each)[tested] for each in (swapped, thinned))
    untouched = ~is_swapped & ~is_thinned

    def tally(z, q):
        return {
            "swapped_in_top_40": int(is_swapped[np.argsort(-z)[:40]].sum()),
            "swapped_flagged": int((q[is_swapped] < 0.05).sum()),
            "thinned_flagged": int((q[is_thinned] < 0.05).sum()),
            "others_flagged": int((q[untouched] < 0.05).sum()),
        }

    return {
        "tested": int(tested.sum()),
        "thinned_tested": int(is_thinned.sum()),
        **tally(verdicts.z[tested], verdicts.q_value[tested]),
        "others_p_under_5%": round(float(np.mean(verdicts.p_value[tested][untouched] < 0.05)), 3),
        "median_z": round(float(np.nanmedian(verdicts.z)), 2),
        "plain_overlap_test": tally(*overlap_test(runs_a, runs_b, scored, tested)),
    }


def planted_case(a, b, runs_a, settings, *name, count=SPLITS):
    b, swapped, thinned = plant(a, b, derive_seed(*name))
    share = len(a.tokens) / (len(a.tokens) + len(b.tokens))
    trained = control(splits.pooled(a, b), share, settings, *name, "control", count=count)
    return judge(a, b, runs_a, ensemble(b, settings, *name, "b"), trained, swapped, thinned)


def cases(name, corpus):
    """Each case's name, and the function that measures it."""
    plain = Settings(vary="seed")

    def parts(documents):
        return [splits.documents_of(corpus, each) for each in documents]

    @cache
    def halves(split):
        a, b = parts(splits.deal(corpus, 0.5, derive_seed(name, split)))
        return a, b, ensemble(a, plain, name, split, "a")

    # Untouched halves always pool to the same documents, so one control serves them all.
    untouched_control = cache(lambda: control(corpus, 0.5, plain, name, "control"))

    def untouched(split):
        a, b, runs_a = halves(split)
        return judge(a, b, runs_a, ensemble(b, plain, name, split, "b"), untouched_control())

    def extra(case, documents, settings):
        a, b = parts(documents)
        runs_a = ensemble(a, settings, name, case, "a")
        return planted_case(a, b, runs_a, settings, name, case, count=EXTRA_SPLITS)

    for split in (1, 2, 3):
        yield f"untouched {split}", lambda s=split: untouched(s)
        yield f"planted {split}", lambda s=split: planted_case(*halves(s), plain, name, "plant", s)
    if name == "reviews":
        bootstrap = Settings(vary="bootstrap")
        yield "unequal", lambda: extra("unequal", splits.deal(corpus, 0.8, 4), plain)
        yield "bootstrap", lambda: extra("bootstrap", splits.deal(corpus, 0.5, 5), bootstrap)
    else:
        yield "topics", lambda: extra("topics", by_topic(corpus), plain)


def main():
    options = arguments(__doc__)
    for name in CORPORA:
        with Database(ingest(name, options)).read() as session:
            corpus = require_corpus(session, name).folder.load()
        for case, measure in cases(name, corpus):
            kept = options.work / f"{name} {case}.json"
            if not kept.exists():
                with threadpool_limits(1):
                    kept.write_text(json.dumps(measure()))
            print(name, case, kept.read_text(), flush=True)


if __name__ == "__main__":
    main()
