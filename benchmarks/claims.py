"""Coverage and power of the differences that `--against` gives, on random parts of real corpora.

    python benchmarks/claims.py DATA [--work FOLDER]

The two parts are ingested and trained as a user would do it. The claims are computed without being
stored. Runs and finished cases are kept in the work folder, so an interrupted benchmark goes on.
"""

import json
import logging
from dataclasses import replace
from itertools import pairwise

import numpy as np
from change_support import deal
from evidence import arguments

import wordstab
from wordstab.compute.comparing.alignment import common_words, restricted
from wordstab.compute.texts.axes.association import Weat
from wordstab.compute.texts.axes.axis import WordsOnAxis
from wordstab.compute.texts.axes.series import project
from wordstab.compute.texts.axes.similarity import PairOfWords
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.compute.training.seeds import derive_seed
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import require_finished

CORPORA = {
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


class Parts:
    """A corpus dealt at random into "a", which has the given share of it, and "b"."""

    def __init__(self, name, share, options):
        self.corpus, self.guide = whole(name, options)
        self.seed = derive_seed(name, share)
        self.folder = options.work / f"{name} {share}"
        self.database = Database(self.folder / "parts.duckdb")
        self.a, self.b = deal(self.corpus, share, self.seed)
        shared = set(common_words([*self.trained("a", self.a), *self.trained("b", self.b)]))
        # The commonest words but for the first twenty, among which a user would choose.
        self.common = [word for word in self.guide.words if word in shared][20:620]
        self.random = np.random.default_rng(self.seed)
        self.axes = [self.drawn(2 * POLE) for _ in range(AXES)]

    def drawn(self, shape):
        return self.random.choice(self.common, shape, replace=False).tolist()

    def trained(self, name, part):
        """The runs of its bootstrap ensemble."""
        db, folder = self.database.path, self.folder / name
        if not (db.exists() and name in [row["name"] for row in wordstab.list_contents(db=db)]):
            folder.mkdir(parents=True, exist_ok=True)
            tokens = np.array(part.words, object)[part.tokens]
            lines = [" ".join(tokens[start:end]) for start, end in pairwise(part.sentence_starts)]
            for number, (start, end) in enumerate(pairwise(part.document_starts)):
                (folder / f"{number:05}.txt").write_text("\n".join(lines[start:end]), "utf-8")
            wordstab.ingest_corpus(name, folder, format="sentences", tokenized=True, db=db)
        wordstab.train(name, name=name, vary="bootstrap", k=1, depth=1, jobs=1, db=db)
        with self.database.read() as session:
            return list(require_finished(session, name).spaces())

    def differences(self, kind, measure, ensemble="a", match_sizes=True, **words):
        against = {"against": ["b"], "match_sizes": match_sizes}
        claim = kind(ensemble=ensemble, **against, name="", jobs=1, **words)
        rows = claim.compute(self.database)["figures"].to_pylist()
        return [row for row in rows if row["measure"] == measure and row["place"] == 2]

    def on_axis(self, poles, **options):
        words = {"negative": poles[:POLE], "positive": poles[POLE:], "words": None}
        return self.differences(WordsOnAxis, "score", **words, all_words=True, **options)


def covered(rows):
    return round(np.mean([row["difference_low"] <= 0 <= row["difference_high"] for row in rows]), 3)


def axes(parts, match_sizes=True):
    by_axis = [parts.on_axis(poles, match_sizes=match_sizes) for poles in parts.axes]
    return {
        "words": len(by_axis[0]),
        "covered": covered([row for rows in by_axis for row in rows]),
        "by_axis": sorted(map(covered, by_axis)),
        "axes_with_a_finding": sum(any(row["q_value"] < 0.05 for row in it) for it in by_axis),
    }


def unmatched_axes(parts):
    return axes(parts, match_sizes=False)


def pairs_and_sets(parts):
    """Similarities of words and their third neighbours, and associations of random sets."""
    scored = {row["word"] for row in parts.on_axis(parts.axes[0])}
    common = parts.common = [word for word in parts.common if word in scored]
    third = nearest_neighbors(restricted(parts.guide, common), 3).rows[:, 2]
    related = [(common[i], common[third[i]]) for i in parts.random.permutation(len(common))[:PAIRS]]
    tests = [dict(zip("xyab", parts.drawn((4, 6)), strict=True)) for _ in range(TESTS)]
    cosines = [parts.differences(PairOfWords, "cosine", word=a, other=b)[0] for a, b in related]
    effects = [parts.differences(Weat, "effect_size", **sets)[0] for sets in tests]
    return {"similarity": covered(cosines), "association": covered(effects)}


def planted(parts):
    corpus, guide, a, b = parts.corpus, parts.guide, parts.a, parts.b
    random = np.random.default_rng(derive_seed(parts.seed, "planted"))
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
    tokens, groups = a.tokens.copy(), {}
    for number, pair in enumerate(zip(*ends, strict=True)):
        exchanged = EXCHANGED[number % len(EXCHANGED)]
        for word, other in (pair, pair[::-1]):
            uses = (a.tokens == ids[pool[word]]) & (random.random(len(tokens)) < exchanged)
            tokens[uses], groups[pool[word]] = ids[pool[other]], f"exchanged {exchanged}"
    frequent = [word for word in pool if word not in groups and counts[ids[word]] >= 60]
    rare_word = int(np.argmin(counts))
    for word in random.choice(frequent, THINNED, replace=False).tolist():
        tokens[(a.tokens == ids[word]) & (random.random(len(tokens)) < 2 / 3)] = rare_word
        groups[word] = "made rarer"
    parts.trained("planted", replace(a, tokens=tokens))
    rows = parts.on_axis(poles, ensemble="planted")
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


# The corpus, the smaller part's share, and what to measure.
CASES = [
    ("encyclopedia", 0.2, [axes, planted, unmatched_axes]),
    ("encyclopedia", 0.5, [axes, pairs_and_sets, planted]),
    ("encyclopedia", 0.2, [pairs_and_sets]),
]


def main():
    options = arguments(__doc__)
    logging.getLogger("wordstab").setLevel(logging.ERROR)
    for name, share, measures in CASES:
        parts = None
        for measure in measures:
            title = f"{name} {share} {measure.__name__}"
            kept = options.work / f"{title}.json"
            if not kept.exists():
                parts = parts or Parts(name, share, options)
                kept.write_text(json.dumps(measure(parts)))
            print(title, kept.read_text(), flush=True)


if __name__ == "__main__":
    main()
