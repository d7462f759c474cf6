"""Sentences of a stored corpus that use a word."""

from collections.abc import Sequence

import numpy as np

from wordstab.arrays import EncodedCorpus, Offsets
from wordstab.db.records import Corpus
from wordstab.db.session import Row, Session
from wordstab.errors import WordstabError
from wordstab.showing.messages import log
from wordstab.values.places import places_of_word, sentence_bounds, sentences_at

MAX_EXAMPLES = 1000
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
    documents = np.searchsorted(encoded.document_starts, sentences, side="right").tolist()
    rows = session.select("store.documents", corpus_id=corpus.corpus_id, document=documents)
    names = {row["document"]: row["name"] for row in rows}
    return [
        {"document": names[document], "sentence": text}
        for document, text in zip(documents, texts, strict=True)
    ]


def places_in_a_row(corpus: EncodedCorpus, words: Sequence[str]) -> Offsets:
    """Where the words follow one another within a sentence."""
    if not set(corpus.words).issuperset(words):
        return np.empty(0, np.int64)
    places = places_of_word(corpus, words[0])
    places = places[places + len(words) <= sentence_bounds(corpus, places)[:, 1]]
    for distance, word in enumerate(words[1:], 1):
        places = places[corpus.tokens[places + distance] == corpus.words.index(word)]
    return places


def _spread_sentences(corpus: EncodedCorpus, word: str, count: int) -> Offsets:
    if word not in corpus.words:
        return np.empty(0, np.int64)
    starts = corpus.sentence_starts
    sentences = sentences_at(corpus, places_of_word(corpus, word))
    sentences = sentences[np.diff(sentences, prepend=-1) > 0]
    lengths = starts[sentences + 1] - starts[sentences]
    readable = sentences[lengths == lengths.clip(*READABLE_TOKENS)]
    pool = readable if len(readable) >= count else sentences
    return evenly(pool, count)


def evenly(pool: Offsets, count: int) -> Offsets:
    """Up to `count` of them, evenly spread."""
    count = min(count, len(pool))
    return pool[(2 * np.arange(count) + 1) * len(pool) // max(2 * count, 1)]
