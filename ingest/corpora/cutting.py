"""Many spans into tokens at once, with no step of Python for each token."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wordstab.arrays import MAX_SENTENCE_TOKENS, Ids, Offsets
from wordstab.ingest.corpora.batches import Batch, numbered
from wordstab.ingest.corpora.tokenizer import OVERLONG, Span, Tokenizer


def cut_spans(spans: Sequence[Span], tokenizer: Tokenizer) -> tuple[Batch, Offsets]:
    """A batch with no parts yet, and the number of each span's first sentence and then their end.

    A span gives no sentence if it has no words, and several if it is too long.
    """
    stretches = _stretches(text for text, _ in spans)
    words, tokens, stretch_starts = _tokens(stretches.flatten(), tokenizer)
    bounds = stretch_starts[stretches.offsets.to_numpy()]
    sentences = -(np.diff(bounds) // -MAX_SENTENCE_TOKENS)
    span_starts = _starts(sentences)
    span_of = np.repeat(np.arange(len(spans)), sentences)
    within_span = np.arange(len(span_of)) - span_starts[span_of]
    starts = np.append(bounds[span_of] + within_span * MAX_SENTENCE_TOKENS, len(tokens))

    if any(written for _, written in spans):
        stretches = _stretches(written or text for text, written in spans)
    texts = pc.binary_join(stretches, " ").take(span_of).to_pylist()
    texts = [normalize("NFC", text) for text in texts]
    for number in np.flatnonzero(sentences[span_of] > 1):  # a part is shown by its tokens
        start, end = starts[number : number + 2]
        texts[number] = " ".join(map(words.__getitem__, tokens[start:end].tolist()))
    return Batch([], texts, words, tokens, starts, None), span_starts


def _stretches(texts: Iterable[str]) -> pa.ListArray:
    """What lies between white space in each text."""
    return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(pa.array(list(texts), pa.string())))


def _tokens(stretches: pa.StringArray, tokenizer: Tokenizer) -> tuple[list[str], Ids, Offsets]:
    """The words, the tokens, and where each stretch starts among those."""
    # No word spans white space, so ICU sees each distinct stretch just once.
    distinct, uses = numbered(stretches)
    (_, *segments), places = numbered(["\n", *tokenizer.segments(distinct)])
    words, numbers = numbered(["", OVERLONG, *map(tokenizer.spelling, segments)])
    # Each distinct stretch has a run of segments, which a line end opens.
    owners, found = np.cumsum(places == 0) - 1, np.append(0, numbers[2:])[places]
    times_used = np.bincount(uses, minlength=len(distinct))
    tokenizer.overlong += int(times_used[owners[found == 1]].sum())

    is_word = found > 1
    runs, run_sizes = found[is_word] - 2, np.bincount(owners[is_word], minlength=len(distinct))
    sizes = run_sizes[uses]
    starts = _starts(sizes)
    shifts = np.repeat(_starts(run_sizes)[uses] - starts[:-1], sizes)
    return words[2:], runs[shifts + np.arange(len(shifts))], starts


def _starts(sizes: NDArray[np.integer]) -> Offsets:
    return np.concatenate([[0], np.cumsum(sizes)])
