"""A part of a corpus as a corpus of its own."""

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.corpora import load_corpora, require_corpus
from wordstab.db.documents import load_documents
from wordstab.errors import InputError
from wordstab.ingest.corpora.storing import chosen_by, read_back, storing_corpus
from wordstab.options.annotations import Count


def ingest_subset(
    name: str,
    corpus: str,
    *,
    where: str | None = None,
    max_tokens: int | None = None,
    seed: Count = 1,
    replace: bool = False,
    db: DatabasePath = None,
) -> Row:
    """Make a corpus of some of another's documents.

    Returns its row of `corpora`.

    Args:
        name: A name for the new corpus.
        corpus: The corpus to take documents from.
        where: A SQL condition on the documents' metadata, such as "year < 1900".
        max_tokens: Keep a random choice of the matching documents that fits in this many tokens.
        seed: The seed of that choice.

    Example:
        >>> wordstab.ingest_subset("first-years", "speeches", where="year < 1820")["parent"]
        'speeches'
    """
    if where is None and max_tokens is None:
        raise InputError("Say which documents to keep, with --where or --max-tokens.")
    database = Database(db)
    with database.read() as session:
        parent = require_corpus(session, corpus)
        whole = load_documents(session, parent.corpus_id)
        ancestors = [parent]
        while ancestors:
            if ancestors[0].name == name:
                raise InputError(f"{name!r} cannot be a part of itself; give another name.")
            ancestors = load_corpora(session, corpus_id=ancestors[0].parent_corpus_id)
    origin: Row = {"where": where} if where else {}
    if max_tokens is not None:
        origin |= {"max_tokens": max_tokens, "seed": seed}
    chosen = chosen_by(origin, whole, corpus)
    with storing_corpus(
        database,
        name,
        read_back(parent.folder, chosen),
        language=parent.language,
        origin=origin,
        parent=parent,
        documents=whole.take(chosen),
        replace=replace,
    ) as session:
        return session.select("corpora", corpus=name)[0]
