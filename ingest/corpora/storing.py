"""Storing a stream of documents as a corpus, whole or not at all."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from wordstab.db import Database, Row, Session, analyses
from wordstab.db.corpora import corpus_folder, delete_corpus
from wordstab.db.ensembles import forget_analyses
from wordstab.db.names import check_name
from wordstab.db.words import word_ids
from wordstab.errors import ConflictError, InputError
from wordstab.ingest.corpora.documents import Document
from wordstab.ingest.corpora.english import english_pos, reads_as_english
from wordstab.ingest.corpora.token_ids import EncodedFolder, encode_documents

log = logging.getLogger(__name__)


def store_corpus(
    database: Database,
    name: str,
    documents: Iterable[Document],
    *,
    language: str | None,
    origin: Mapping[str, Any],
    parent_id: int | None = None,
    replace: bool = False,
) -> Row:
    """Store a corpus and return its row of `corpora`. The same content again changes nothing.

    `origin` says where it came from. It is published, so it holds no local path.
    """
    check_name(name)
    database.check_if_present()
    with database.files.scratch() as scratch:
        encoded = encode_documents(documents, scratch / "corpus")
        if not encoded.words:
            raise InputError(f"{name!r} would be empty: 0 words were found in its input.")
        if language is None and reads_as_english(encoded.words, encoded.frequencies.tolist()):
            log.info("Taking the language of %r as English; --language sets another.", name)
            language = "eng"
        facts = {
            "language": language,
            "parent_corpus_id": parent_id,
            "documents": encoded.documents,
            "sentences": encoded.sentences,
            "tokens": int(encoded.frequencies.sum()),
            "types": len(encoded.words),
            "is_parsed": encoded.is_parsed,
            "tokens_digest": encoded.tokens_digest,
            "folder": f"corpora/{encoded.content_digest}",
        }
        with database.write() as session:
            old = session.find("store.corpora", corpus=name)
            changed = {key for key in facts if old is None or old[key] != facts[key]}
            if old and changed and not replace:
                raise _conflict(old, facts)
            # Also when nothing changed, which restores a lost folder.
            database.files.place(encoded.path, f"corpora/{encoded.content_digest}")
            if changed:
                corpus = _put_row(session, name, old, facts | {"origin": dict(origin)}, changed)
                corpus_id = corpus["corpus_id"]
                rows = corpus_folder(database, corpus).documents()
                session.append("store.documents", rows, corpus_id=corpus_id)
                _add_words(session, corpus_id, encoded, language)
            return session.select("corpora", corpus=name)[0]


def _conflict(old: Row, new: Mapping[str, Any]) -> ConflictError:
    differences = [
        f"{key} {old[key]} there, {new[key]} here"
        for key in ("language", "documents", "sentences", "tokens")
        if old[key] != new[key]
    ]
    same_words = old["tokens_digest"] == new["tokens_digest"]
    what = "; ".join(differences) or (
        "its documents' names, metadata or tags" if same_words else "its words"
    )
    return ConflictError(
        f"The corpus {old['corpus']!r} exists and differs ({what}); "
        "give another name, or --replace."
    )


def _put_row(session: Session, name: str, old: Row | None, facts: Row, changed: set[str]) -> Row:
    if old and "tokens_digest" not in changed:
        # New metadata or another language changes no run, so the ensembles stay.
        corpus_id = old["corpus_id"]
        for subset in session.select("store.corpora", parent_corpus_id=corpus_id):
            delete_corpus(session, subset)
        analyses.invalidate(session, "corpus", name)
        for ensemble in session.select("ensembles", corpus=name):
            forget_analyses(session, ensemble["ensemble"])
        for table in ("store.documents", "store.corpus_words", "store.corpus_tags"):
            session.delete(table, corpus_id=corpus_id)
        session.update("store.corpora", facts, corpus_id=corpus_id)
        session.emptied_tables.add("store.corpora")
        return old | facts
    if old:
        delete_corpus(session, old)
    return session.insert("store.corpora", corpus=name, **facts)


def _add_words(
    session: Session, corpus_id: int, encoded: EncodedFolder, language: str | None
) -> None:
    ids = word_ids(session, encoded.words)
    if encoded.tag_counts:
        by_count = sorted(encoded.tag_counts.items(), key=lambda each: (-each[1], each[0]))
        commonest = dict(word_and_tag for word_and_tag, _ in reversed(by_count))
        pos = [commonest.get(word) for word in encoded.words]
        id_of = dict(zip(encoded.words, ids.tolist(), strict=True))
        tags = [
            {"word_id": id_of[word], "pos": tag, "occurrences": n} for (word, tag), n in by_count
        ]
        session.append("store.corpus_tags", pa.Table.from_pylist(tags), corpus_id=corpus_id)
    else:
        pos = [english_pos(word) if language == "eng" else None for word in encoded.words]
    words = {
        "word_id": ids,
        "frequency": encoded.frequencies,
        "first_sentence": encoded.first_sentences,
        "pos": pa.array(pos, pa.string()),
    }
    session.append("store.corpus_words", pa.table(words), corpus_id=corpus_id)
