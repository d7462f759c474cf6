"""A part of a corpus as a corpus of its own."""

import json
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from wordstab.arrays import UNIVERSAL_TAGS, Offsets
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.conditions import matching_documents
from wordstab.db.corpora import corpus_folder
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.names import require
from wordstab.errors import InputError
from wordstab.ingest.corpora.documents import Document, Sentence
from wordstab.ingest.corpora.storing import store_corpus


def ingest_subset(
    name: str,
    corpus: str,
    *,
    where: str | None = None,
    max_tokens: int | None = None,
    seed: int = 1,
    replace: bool = False,
    db: DatabasePath = None,
) -> Row:
    """Make a corpus of another's documents, and return its row of `corpora`.

    `where` is a SQL condition on their metadata. `max_tokens` keeps a random choice of the
    matching documents that fits in that many tokens.
    """
    if where is None and max_tokens is None:
        raise InputError("Say which documents to keep, with --where or --max-tokens.")
    if seed < 0:
        raise InputError(f"--seed is {seed}; give 0 or more.")
    database = Database(db)
    with database.read() as session:
        parent = require(session, "corpus", corpus)
        ancestor: Row | None = parent
        while ancestor:
            if ancestor["corpus"] == name:
                raise InputError(f"{name!r} cannot be a part of itself; give another name.")
            ancestor = session.find("store.corpora", corpus_id=ancestor["parent_corpus_id"])
    folder = corpus_folder(database, parent)
    documents = folder.documents().read_all()
    chosen = matching_documents(documents, where)
    origin: Row = {"where": where} if where else {}
    if max_tokens is not None:
        chosen = _within(max_tokens, chosen, documents["tokens"].to_numpy(), seed)
        origin |= {"max_tokens": max_tokens, "seed": seed}
    return store_corpus(
        database,
        name,
        _decoded(folder, documents, chosen),
        language=parent["language"],
        origin=origin,
        parent_id=parent["corpus_id"],
        replace=replace,
    )


def _within(max_tokens: int, documents: Offsets, sizes: Offsets, seed: int) -> Offsets:
    kept, room = [], max_tokens
    for document in np.random.default_rng(seed).permutation(documents):
        if sizes[document] <= room:
            kept.append(document)
            room -= int(sizes[document])
    if not kept:
        raise InputError(
            f"The shortest document has {sizes[documents].min():,} tokens; raise --max-tokens."
        )
    return np.sort(kept)


def _decoded(folder: CorpusFolder, documents: pa.Table, chosen: Offsets) -> Iterator[Document]:
    corpus, tags = folder.load(), folder.array("tags")
    words, tag_names = np.array(corpus.words, object), np.array([*UNIVERSAL_TAGS, ""], object)
    starts = corpus.document_starts
    numbers = np.concatenate([np.arange(starts[each], starts[each + 1]) for each in chosen])

    def sentence(number: int, text: str) -> Sentence:
        span = slice(corpus.sentence_starts[number], corpus.sentence_starts[number + 1])
        plain = Sentence(text, words[corpus.tokens[span]].tolist())
        tagged = plain._replace(tags=tag_names[tags[span]].tolist()) if len(tags) else plain
        if not (parses := corpus.parses):
            return tagged
        relations = [parses.relation_names[each] for each in parses.relations[span]]
        return tagged._replace(heads=parses.heads[span].tolist(), relations=relations)

    sentences = map(sentence, numbers, folder.texts(numbers))
    for row in documents.take(chosen).to_pylist():
        yield Document(
            row["name"], islice(sentences, row["sentences"]), json.loads(row["metadata"])
        )
