"""Context entropy, the one word feature that needs a pass over the text. The rest are views."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Counts, EncodedCorpus
from wordstab.compute.training.text import word_counts
from wordstab.db import Database, results
from wordstab.db.analysis import Analysis, Tables, table
from wordstab.db.corpora import require_corpus
from wordstab.db.inputs import Input
from wordstab.db.records import Corpus

ENTROPY_WINDOW = 5

_TOKENS_A_CHUNK = 1_500_000
# A larger corpus is read several times, each for a part of its words, which bounds the memory.
_TOKENS_A_PASS = 1_000_000


@dataclass(frozen=True)
class Entropies(Analysis):
    kind, version, named_by = "entropy", 1, ("corpus",)

    corpus: str

    def inputs(self) -> list[Input]:
        return [Input("corpus", self.corpus, "tokens")]

    def describe(self) -> None:
        return None

    def compute(self, database: Database) -> Tables:
        with database.read() as session:
            corpus = require_corpus(session, self.corpus)
        text = corpus.folder.load()
        entropies = context_entropies(text)
        return {"measured": table(word=text.words, entropy=entropies, corpus_id=corpus.corpus_id)}


def measure_entropies(database: Database, corpora: Iterable[Corpus | None]) -> None:
    wanted = dict.fromkeys(Entropies(corpus.name) for corpus in corpora if corpus)
    results.run(database, list(wanted), label="Measuring contexts")


def context_entropies(corpus: EncodedCorpus) -> NDArray[np.float64]:
    """Each word's normalised context entropy; NaN where it has under two distinct contexts."""
    size = len(corpus.words)
    totals, weighted_logs, distinct = np.zeros((3, size))
    frequencies = word_counts(corpus, np.arange(corpus.sentence_count))
    # Even a small corpus gains from passes, whose arrays reuse one stretch of memory.
    a_pass = min(_TOKENS_A_PASS, max(len(corpus.tokens) // 8, 100_000))
    _, firsts = np.unique(frequencies.cumsum() // a_pass, return_index=True)
    for low, high in pairwise([*firsts.tolist(), size]):
        pairs, counts = _summed(_pair_counts(corpus, low, high))
        words = (pairs // size).astype(np.int64)
        totals[low:high] = np.bincount(words, counts, high - low)
        weighted_logs[low:high] = np.bincount(words, counts * np.log(counts), high - low)
        distinct[low:high] = np.bincount(words, minlength=high - low)
    with np.errstate(divide="ignore", invalid="ignore"):
        entropies = (np.log(totals) - weighted_logs / totals) / np.log(distinct)
    return np.where(distinct >= 2, np.minimum(entropies, 1), np.nan)


def _pair_counts(corpus: EncodedCorpus, low: int, high: int) -> Iterator[tuple[Counts, Counts]]:
    """For each chunk of these words' uses: its distinct pairs of word and context, with counts."""
    tokens, starts, size = corpus.tokens, corpus.sentence_starts, len(corpus.words)
    # A pair is (word - low) * size + context. Sorting is most of the work, and 32 bits sort faster.
    key: Any = np.int32 if (high - low) * size < 2**31 else np.int64
    found = []
    for first in range(0, len(tokens), _TOKENS_A_CHUNK):
        chunk = tokens[first : first + _TOKENS_A_CHUNK]
        found.append(first + np.flatnonzero((chunk >= low) & (chunk < high)))
    uses = np.concatenate(found)
    for places in np.array_split(uses, len(uses) // _TOKENS_A_CHUNK + 1):
        sentences = np.searchsorted(starts, places, "right")
        before, after = places - starts[sentences - 1], starts[sentences] - 1 - places
        words: Counts = (tokens[places] - low).astype(key) * size
        ordered = np.concatenate(
            [
                (words + tokens.take(places + side * distance, mode="clip"))[room >= distance]
                for side, room in ((-1, before), (1, after))
                for distance in range(1, ENTROPY_WINDOW + 1)
            ]
        )
        ordered.sort()
        firsts = _run_starts(ordered)
        yield ordered[firsts], np.diff(firsts, append=len(ordered))


def _summed(chunks: Iterator[tuple[Counts, Counts]]) -> tuple[Counts, Counts]:
    pairs, counts = next(chunks)
    for more_pairs, more_counts in chunks:
        pairs, counts = np.append(pairs, more_pairs), np.append(counts, more_counts)
        # A stable sort merges two sorted runs in linear time.
        order = np.argsort(pairs, kind="stable")
        pairs = pairs[order]
        firsts = _run_starts(pairs)
        pairs, counts = pairs[firsts], np.add.reduceat(counts[order], firsts)
    return pairs, counts


def _run_starts(ordered: Counts) -> Counts:
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)
