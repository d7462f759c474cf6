"""Coverage and power of the differences that `--against` gives, on random parts of real corpora.

    python benchmarks/claims.py DATA [--work FOLDER]

The two parts are ingested and trained as a user would do it. The claims are computed without being
stored. Finished cases are kept in the work folder, so an interrupted benchmark goes on.
"""

import json
import logging
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
from compare import arguments

import wordstab
from wordstab.compute.claims.association import Weat
from wordstab.compute.claims.axis import WordsOnAxis
from wordstab.compute.claims.series import project
from wordstab.compute.claims.similarity import PairOfWords
from wordstab.compute.compare import splits
from wordstab.compute.compare.alignment import common_words, restricted
from wordstab.compute.search.exact import nearest_neighbors
from wordstab.compute.training.seeds import derive_seed
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import require_finished

CORPORA = {
    "reviews": ("english/reviews-movies/movie_reviews.zip", {"format": "sentences"}),
    "speeches": ("english/speeches-sotu/sotu.tar.xz", {}),
    "encyclopedia": ("english/encyclopedia-wikipedia/wikipedia.tar.xz", {}),
}
TOKENS, AXES, PAIRS, TESTS, POLE = 1_200_000, 20, 50, 50, 4
# Pairs of words from opposite tenths of an axis exchange these shares of their uses.
EXCHANGED, PAIRS_A_SHARE, THINNED = (1, 0.5, 0.25), 10, 20


def whole(name, options):
    """The corpus, and one run on all of it, which chooses words without favouring either part."""
    db = options.work / f"{name}.duckdb"
    if not db.exists():
        path, reading = CORPORA[name]
        wordstab.ingest_corpus("all", options.data / path, db=db, **reading)
    wordstab.ingest_subset(name, "all", max_tokens=TOKENS, db=db)
    wordstab.train(name, name="guide", runs=1, jobs=1, db=db)
    with Database(db).read() as session:
        guide = next(require_finished(session, "guide").spaces())
        return require_corpus(session, name).folder.load(), guide


def trained(parts, folder):
    """A database with the bootstrap ensembles "a" and "b", and the words that all runs have."""
    db, spaces = folder / "parts.duckdb", []
    for name, part in zip("ab", parts, strict=True):
        (folder / name).mkdir(parents=True, exist_ok=True)
        tokens = np.array(part.words, object)[part.tokens]
        lines = [" ".join(tokens[start:end]) for start, end in pairwise(part.sentence_starts)]
        for number, (start, end) in enumerate(pairwise(part.document_starts)):
            (folder / name / f"{number:05}.txt").write_text("\n".join(lines[start:end]), "utf-8")
        wordstab.ingest_corpus(name, folder / name, format="sentences", tokenized=True, db=db)
        wordstab.train(name, name=name, vary="bootstrap", k=1, depth=1, jobs=1, db=db)
        with Database(db).read() as session:
            spaces += require_finished(session, name).spaces()
    return Database(db), common_words(spaces)


def differences(database, kind, measure, match_sizes=True, **words):
    claim = kind(ensemble="a", against=["b"], match_sizes=match_sizes, name="", jobs=1, **words)
    rows = claim.compute(database)["figures"].to_pylist()
    return [row for row in rows if row["measure"] == measure and row["place"] == 2]


def on_axis(database, poles, match_sizes=True):
    words = {"negative": poles[:POLE], "positive": poles[POLE:], "words": None, "all_words": True}
    return differences(database, WordsOnAxis, "score", match_sizes, **words)


def covered(rows):
    return round(np.mean([row["difference_low"] <= 0 <= row["difference_high"] for row in rows]), 3)


def null_case(name, share, options):
    corpus, guide = whole(name, options)
    seed = derive_seed(name, share)
    parts = [splits.documents_of(corpus, each) for each in splits.deal(corpus, share, seed)]
    database, shared = trained(parts, options.work / "case")
    random = np.random.default_rng(seed)
    # The commonest words but for the first twenty, among which a user would choose.
    common = [word for word in guide.words if word in set(shared)][20:620]
    axes = [random.choice(common, 2 * POLE, replace=False).tolist() for _ in range(AXES)]
    by_axis = [on_axis(database, poles) for poles in axes]
    common = [word for word in common if word in {row["word"] for row in by_axis[0]}]
    third = nearest_neighbors(restricted(guide, common), 3).rows[:, 2]
    related = [(common[i], common[third[i]]) for i in random.permutation(len(common))[:PAIRS]]
    tests = [random.choice(common, (4, 6), replace=False).tolist() for _ in range(TESTS)]

    def cosines(match_sizes):
        return [
            differences(database, PairOfWords, "cosine", match_sizes, word=word, other=other)[0]
            for word, other in related
        ]

    effects = [
        differences(database, Weat, "effect_size", **dict(zip("xyab", sets, strict=True)))[0]
        for sets in tests
    ]
    found = {
        "words": len(by_axis[0]),
        "axis": covered([row for rows in by_axis for row in rows]),
        "by_axis": sorted(map(covered, by_axis)),
        "axes_with_a_finding": sum(any(row["q_value"] < 0.05 for row in it) for it in by_axis),
        "similarity": covered(cosines(True)),
        "association": covered(effects),
    }
    if share == 0.2:
        unmatched = [row for poles in axes for row in on_axis(database, poles, False)]
        found["unmatched"] = {"axis": covered(unmatched), "similarity": covered(cosines(False))}
    return found


def planted_case(name, share, options):
    corpus, guide = whole(name, options)
    seed = derive_seed(name, share, "planted")
    random = np.random.default_rng(seed)
    a, b = (splits.documents_of(corpus, each) for each in splits.deal(corpus, 1 - share, seed))
    ids = {word: number for number, word in enumerate(corpus.words)}
    counts = np.minimum(*(np.bincount(it.tokens, minlength=len(ids)) for it in (a, b)))
    # Each pole is a common word and its neighbours, as a user's would be.
    common = restricted(guide, guide.words[100:600])
    near = nearest_neighbors(common, POLE - 1).rows
    first = int(random.integers(len(near)))
    second = int(project(common, common.words, [((), [common.words[first]])]).argmin())
    poles = [common.words[row] for centre in (first, second) for row in (centre, *near[centre])]
    pool = [word for word in guide.words if 20 <= counts[ids[word]] <= 200 and word not in poles]
    order = project(guide, pool, [(poles[:POLE], poles[POLE:])])[:, 0].argsort()
    size = len(EXCHANGED) * PAIRS_A_SHARE
    tenth = max(len(pool) // 10, size)
    ends = [random.choice(end, size, replace=False) for end in (order[:tenth], order[-tenth:])]
    tokens, groups = b.tokens.copy(), {}
    for number, pair in enumerate(zip(*ends, strict=True)):
        exchanged = EXCHANGED[number % len(EXCHANGED)]
        for word, other in (pair, pair[::-1]):
            uses = (b.tokens == ids[pool[word]]) & (random.random(len(tokens)) < exchanged)
            tokens[uses], groups[pool[word]] = ids[pool[other]], f"exchanged {exchanged}"
    frequent = [word for word in pool if word not in groups and counts[ids[word]] >= 60]
    rare_word = int(np.argmin(counts))
    for word in random.choice(frequent, THINNED, replace=False).tolist():
        tokens[(b.tokens == ids[word]) & (random.random(len(tokens)) < 2 / 3)] = rare_word
        groups[word] = "made rarer"
    database, _ = trained([a, replace(b, tokens=tokens)], options.work / "case")
    rows = on_axis(database, poles)
    found = {"poles": poles}
    for group in [*dict.fromkeys(groups.values()), "untouched"]:
        own = [row for row in rows if groups.get(row["word"], "untouched") == group]
        found[group] = {
            "words": len(own),
            "p": sum(row["p_value"] < 0.05 for row in own),
            "q": sum(row["q_value"] < 0.05 for row in own),
            "median_shift": round(np.median([abs(row["difference"]) for row in own]), 3),
        }
    return found


# The measure, the corpus, and the smaller part's share.
CASES = [
    (null_case, "encyclopedia", 0.5),
    (null_case, "encyclopedia", 0.2),
    (planted_case, "encyclopedia", 0.5),
    (null_case, "reviews", 0.5),
    (null_case, "reviews", 0.2),
    (planted_case, "reviews", 0.5),
    (null_case, "speeches", 0.5),
    (null_case, "speeches", 0.2),
]


def main():
    options = arguments(__doc__)
    logging.getLogger("wordstab").setLevel(logging.ERROR)
    for measure, name, share in CASES:
        title = f"{measure.__name__} {name} {share}"
        kept = options.work / f"{title}.json"
        if not kept.exists():
            shutil.rmtree(options.work / "case", ignore_errors=True)
            kept.write_text(json.dumps(measure(name, share, options)))
        print(title, kept.read_text(), flush=True)


if __name__ == "__main__":
    main()
