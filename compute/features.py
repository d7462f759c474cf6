"""The word features that need a pass over the text. The rest are views."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.arrays import Counts, EncodedCorpus
from wordstab.db import Database
from wordstab.db.corpora import corpus_folder
from wordstab.progress import with_progress

ENTROPY_WINDOW = 5

_TOKENS_A_CHUNK = 1_000_000
# A larger corpus is read several times, each for a part of its words, which bounds the memory.
_TOKENS_A_PASS = 30_000_000
_ROWS_A_TRANSACTION = 500_000


def fill_features(database: Database, corpus_ids: Iterable[int | None]) -> None:
    """Store the entropies of those corpora that lack them."""
    with database.read() as session:
        corpora = session.rows("explain/corpora_without_entropy", corpus_ids=list(corpus_ids))
    waiting: dict[int, pa.Table] = {}
    for corpus in with_progress("Measuring contexts", corpora, unit="corpus"):
        text = corpus_folder(database, corpus).load()
        entropies = pa.array(context_entropies(text), from_pandas=True)
        waiting[corpus["corpus_id"]] = pa.table({"word": text.words, "entropy": entropies})
        if corpus is corpora[-1] or sum(map(len, waiting.values())) > _ROWS_A_TRANSACTION:
            with database.write() as session:
                for corpus_id, measured in waiting.items():
                    session.run("explain/store_entropies", measured=measured, corpus_id=corpus_id)
            waiting = {}


def context_entropies(corpus: EncodedCorpus) -> NDArray[np.float64]:
    """Each word's normalised context entropy; NaN where it has under two distinct contexts."""
    size = len(corpus.words)
    totals, weighted_logs, distinct = np.zeros((3, size))
    passes = -(-len(corpus.tokens) // _TOKENS_A_PASS)
    for part in range(passes):
        pairs, counts = _summed(_pair_counts(corpus, part, passes))
        words = pairs >> 32
        totals += np.bincount(words, counts, size)
        weighted_logs += np.bincount(words, counts * np.log(counts), size)
        distinct += np.bincount(words, minlength=size)
    with np.errstate(divide="ignore", invalid="ignore"):
        entropies = (np.log(totals) - weighted_logs / totals) / np.log(distinct)
    return np.where(distinct >= 2, np.minimum(entropies, 1), np.nan)


def _pair_counts(corpus: EncodedCorpus, part: int, parts: int) -> Iterator[tuple[Counts, Counts]]:
    """For each chunk: its distinct pairs, as word << 32 | context, and their counts."""
    starts = corpus.sentence_starts
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], _TOKENS_A_CHUNK))
    for first, last in pairwise(np.unique([*cuts, corpus.sentence_count])):
        tokens = corpus.tokens[starts[first] : starts[last]].astype(np.int64)
        sentences = np.repeat(np.arange(first, last), np.diff(starts[first : last + 1]))
        wanted = tokens % parts == part
        pairs = []
        for distance in range(1, ENTROPY_WINDOW + 1):
            left, right = slice(None, -distance), slice(distance, None)
            together = sentences[left] == sentences[right]
            for word, context in ((left, right), (right, left)):
                pairs.append((tokens[word] << 32 | tokens[context])[together & wanted[word]])
        ordered = np.concatenate(pairs)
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
