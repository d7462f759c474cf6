"""Sentences that show each word in use, for a site whose owner asks for them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.arrays import EncodedCorpus
from wordstab.db import Session
from wordstab.db.corpora import load_corpora
from wordstab.db.examples import READABLE_TOKENS

_EXAMPLES_A_WORD = 3
_SENTENCES_A_CHUNK = 50_000


def example_sentences(session: Session) -> Iterator[pa.RecordBatch]:
    """Rows of corpus, word, document and sentence, for the words that have vectors."""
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
        names = folder.documents().read_all()["name"].combine_chunks()
        yield pa.record_batch(
            {
                "corpus": pa.repeat(stored.name, len(sentences)),
                "word": pa.array(corpus.words, pa.string()).take(word_ids),
                "document": names.take(documents),
                "sentence": pa.array(folder.texts(distinct), pa.string()).take(places),
            }
        )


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
