"""Sentences that show each word in use, for a site whose owner asks for them."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.arrays import EncodedCorpus
from wordstab.db import Session
from wordstab.db.corpora import load_corpora
from wordstab.db.examples import READABLE_TOKENS
from wordstab.publish.marking import token_spans

_EXAMPLES_A_WORD = 3
_SENTENCES_A_CHUNK = 50_000


def example_sentences(session: Session) -> Iterator[pa.RecordBatch]:
    """Rows of corpus, word, document, sentence and marks, for the words that have vectors."""
    for stored in load_corpora(session):
        rows = session.table("site/corpus_vocabulary", corpus_id=stored.corpus_id)
        if not (wanted := set(rows["word"].to_pylist())):
            continue
        folder = stored.folder
        corpus = folder.load()
        chosen = _one_from_each_part(corpus)
        chosen[[word not in wanted for word in corpus.words]] = -1
        word_ids, sentences = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
        distinct, places = np.unique(sentences, return_inverse=True)
        documents = np.searchsorted(corpus.document_starts, sentences, side="right") - 1
        names = folder.documents()["name"].combine_chunks()
        texts = list(folder.texts(distinct))
        yield pa.record_batch(
            {
                "corpus": pa.repeat(stored.name, len(sentences)),
                "word": pa.array(corpus.words, pa.string()).take(word_ids),
                "document": names.take(documents),
                "sentence": pa.array(texts, pa.string()).take(places),
                "marks": pa.array(_marks(corpus, texts, sentences, word_ids), pa.string()),
            }
        )


def _marks(
    corpus: EncodedCorpus,
    texts: Sequence[str],
    sentences: NDArray[np.int64],
    word_ids: NDArray[np.intp],
) -> list[str]:
    """For each sentence and word, its places as JSON. `texts` has each sentence once, in order."""
    marks = [""] * len(sentences)
    # A token such as "noun#dog" is a lemma with its part of speech.
    spellings = [re.sub("^[a-z]+#", "", word) for word in corpus.words]
    by_sentence = groupby(np.argsort(sentences).tolist(), sentences.__getitem__)
    for text, (sentence, rows) in zip(texts, by_sentence, strict=True):
        start, end = corpus.sentence_starts[sentence : sentence + 2]
        ids = corpus.tokens[start:end].tolist()
        spans = token_spans(text, [spellings[each] for each in ids])
        for row in rows:
            word_id = int(word_ids[row])
            own = [span for each, span in zip(ids, spans, strict=True) if span and each == word_id]
            marks[row] = json.dumps(own)
    return marks


def _one_from_each_part(corpus: EncodedCorpus) -> NDArray[np.int64]:
    """For each word and third of the corpus, its last sentence of a readable length, or -1."""
    starts, (fewest, most) = corpus.sentence_starts, READABLE_TOKENS
    count = len(starts) - 1
    chosen = np.full((len(corpus.words), _EXAMPLES_A_WORD), -1)
    for first in range(0, count, _SENTENCES_A_CHUNK):
        bounds = starts[first : first + _SENTENCES_A_CHUNK + 1]
        lengths = np.diff(bounds)
        is_readable = np.repeat((lengths >= fewest) & (lengths <= most), lengths)
        sentences = np.repeat(np.arange(first, first + len(lengths)), lengths)[is_readable]
        tokens = corpus.tokens[bounds[0] : bounds[-1]][is_readable]
        np.maximum.at(chosen, (tokens, sentences * _EXAMPLES_A_WORD // count), sentences)
    return chosen
