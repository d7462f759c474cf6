"""What a database holds in its side folder."""

from wordstab.db import Database
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import find_ensemble


def load_spaces(db, ensemble):
    with Database(db).read() as session:
        return find_ensemble(session, ensemble).spaces()


def load_corpus(db, name):
    with Database(db).read() as session:
        return require_corpus(session, name).folder.load()
