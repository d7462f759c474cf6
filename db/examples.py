"""Sentences of a stored corpus that use a word."""

import logging

import numpy as np

from wordstab.arrays import EncodedCorpus, Offsets
from wordstab.db.records import Corpus
from wordstab.db.session import Row, Session
from wordstab.errors import WordstabError

log = logging.getLogger(__name__)

MAX_EXAMPLES = 1000
_TOKENS_A_CHUNK = 1 << 22
READABLE_TOKENS = 6, 45


def example_sentences(session: Session, corpus: Corpus | None, word: str, count: int) -> list[Row]:
    """Up to `count` rows of document and sentence, evenly spread over the word's uses."""
    if not corpus or not count:
        return []
    folder = corpus.folder
    try:
        encoded = folder.load()
        sentences = _spread_sentences(encoded, word, count)
        texts = list(folder.texts(sentences))
    except WordstabError as error:  # the word's figures are in the database, and still hold
        log.warning("%s", error)
        return []
    if not texts:
        return []
    documents = np.searchsorted(encoded.document_starts, sentences, side="right").tolist()
    rows = session.select("store.documents", corpus_id=corpus.corpus_id, document=documents)
    names = {row["document"]: row["name"] for row in rows}
    return [
        {"document": names[document], "sentence": text}
        for document, text in zip(documents, texts, strict=True)
    ]


def _spread_sentences(corpus: EncodedCorpus, word: str, count: int) -> Offsets:
    if word not in corpus.words:
        return np.empty(0, np.int64)
    word_id, tokens, starts = corpus.words.index(word), corpus.tokens, corpus.sentence_starts
    places = [
        first + np.flatnonzero(tokens[first : first + _TOKENS_A_CHUNK] == word_id)
        for first in range(0, len(tokens), _TOKENS_A_CHUNK)
    ]
    sentences = np.searchsorted(starts, np.concatenate(places), side="right") - 1
    sentences = sentences[np.diff(sentences, prepend=-1) > 0]
    lengths = starts[sentences + 1] - starts[sentences]
    readable = sentences[lengths == lengths.clip(*READABLE_TOKENS)]
    pool = readable if len(readable) >= count else sentences
    count = min(count, len(pool))
    return pool[(2 * np.arange(count) + 1) * len(pool) // max(2 * count, 1)]
