"""Stored corpora."""

from wordstab.arrays import EncodedCorpus
from wordstab.db import analyses
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.database import Database
from wordstab.db.ensembles import delete_ensemble
from wordstab.db.names import require
from wordstab.db.session import Row, Session


def corpus_folder(database: Database, corpus: Row) -> CorpusFolder:
    return CorpusFolder(database.files.root / corpus["folder"], corpus["corpus"])


def load_corpus(database: Database, name: str) -> EncodedCorpus:
    with database.read() as session:
        corpus = require(session, "corpus", name)
    return corpus_folder(database, corpus).load()


def delete_corpus(session: Session, corpus: Row) -> None:
    """Delete a corpus with its subsets, its ensembles and every result from them."""
    for subset in session.select("store.corpora", parent_corpus_id=corpus["corpus_id"]):
        delete_corpus(session, subset)
    for ensemble in session.select("store.ensembles", corpus_id=corpus["corpus_id"]):
        delete_ensemble(session, ensemble)
    analyses.invalidate(session, "corpus", corpus["corpus"])
    session.delete("store.corpora", corpus_id=corpus["corpus_id"])
