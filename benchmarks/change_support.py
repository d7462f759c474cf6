"""What the benchmarks of `contrast` and `timeline` share. They call the mathematics directly."""

import argparse
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import wordstab
from wordstab.arrays import EncodedCorpus
from wordstab.compute.texts.pooled import train_once
from wordstab.compute.texts.statistics import examining, verdicts
from wordstab.compute.texts.statistics.contexts import WindowContexts
from wordstab.compute.training.sampling import documents_of
from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.options.settings import Settings

LEVEL, MIN_COUNT = 0.05, 20
SOURCES = {
    "reviews": ("english/reviews-movies/movie_reviews.zip", {"format": "sentences"}),
    "encyclopedia": ("english/encyclopedia-wikipedia/wikipedia.tar.xz", {}),
    "sotu": ("english/speeches-sotu/sotu.tar.xz", {"name_pattern": "{year}_{president}_{party}"}),
    "un": ("change/un-debates/ungdc.tar.xz", {"name_pattern": "{country}_{session}_{year}"}),
}
PARTS = {
    "reviews": {"max_tokens": 1_000_000},
    "encyclopedia": {"max_tokens": 1_000_000},
    "un": {"where": "country < 'F' and year % 8 = 0"},
    "un years": {"where": "country < 'CI'"},
}


def arguments(description, draws=None):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", help="only the cases whose names start so")
    parser.add_argument("--work", type=Path, default=Path("change-benchmark"))
    if draws:
        parser.add_argument("--draws", type=int, default=draws)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    return options


def run(cases, options):
    """Print each case's figures. They are kept, so that an interrupted benchmark goes on."""
    for name, measure in cases:
        if options.cases and not name.startswith(tuple(options.cases)):
            continue
        kept = options.work / f"{name}.json"
        if not kept.exists():
            with threadpool_limits(1):
                kept.write_text(json.dumps(measure()))
        print(name, kept.read_text(), flush=True)


@dataclass(frozen=True)
class Text:
    corpus: EncodedCorpus
    metadata: dict[str, np.ndarray]

    def codes(self, column):
        return np.unique_inverse(self.metadata[column])[1]

    def of_tokens(self, values):
        """A value for each document, repeated for its tokens."""
        corpus = self.corpus
        return np.repeat(values, np.diff(corpus.sentence_starts[corpus.document_starts]))

    def with_tokens(self, tokens):
        return replace(self, corpus=replace(self.corpus, tokens=tokens))


@cache
def text(name, data, work):
    source, part = name.split()[0], PARTS.get(name)
    db, name = work / f"{source}.duckdb", name.replace(" ", "-") if part else "whole"
    if not db.exists():
        path, reading = SOURCES[source]
        wordstab.ingest_corpus("whole", data / path, language="en", db=db, **reading)
    if part:
        wordstab.ingest_subset(name, "whole", db=db, **part)
    query = f"select metadata from documents where corpus = '{name}' order by document"
    rows = [json.loads(row["metadata"]) for row in wordstab.query(query, db=db).to_pylist()]
    metadata = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    with Database(db).read() as session:
        return Text(require_corpus(session, name).folder.load(), metadata)


def deal(corpus, share, seed):
    """Two parts of random documents, the first with about this share of the tokens."""
    order = np.random.default_rng(seed).permutation(corpus.document_count)
    sizes = np.diff(corpus.sentence_starts[corpus.document_starts])[order]
    cut = 1 + int(np.abs(np.cumsum(sizes)[:-1] - share * len(corpus.tokens)).argmin())
    return [documents_of(corpus, np.sort(each)) for each in (order[:cut], order[cut:])]


def counts_of(corpus):
    return np.bincount(corpus.tokens, minlength=len(corpus.words))


def trained_contexts(corpus):
    space = train_once(corpus, Settings(vary="seed"), 1, lambda _: None)
    return WindowContexts(corpus, counts_of(corpus), space)


def testable(corpus, layout):
    parts = np.arange(len(layout.values))
    if layout.question != "groups":
        parts = (parts >= np.median(layout.levels)).astype(int)
    return parts, np.flatnonzero(examining.testable_words(corpus, layout, parts, MIN_COUNT))


def examine(corpus, contexts, layout, words=None):
    """Each tested word's finding, and its q."""
    parts, all_words = testable(corpus, layout)
    words, counts = all_words if words is None else words, counts_of(corpus)
    examination = examining.Examination(
        *(corpus, contexts, layout, parts, counts, np.zeros(len(counts), bool)),
        *(examining.background(corpus, contexts, layout, counts), len(words), False),
    )
    found = [each for each in examination.findings(words) if each]
    _, q = verdicts.judge(np.array([each.z for each in found]))
    return {each.word: (each, q_value) for each, q_value in zip(found, q, strict=True)}
