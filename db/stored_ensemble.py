"""A finished ensemble as a command found it, with its runs' vectors at hand."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordstab.arrays import Space
from wordstab.db.database import Database
from wordstab.db.ensembles import require_finished
from wordstab.db.runs import read_vectors_file
from wordstab.db.session import Row, Session
from wordstab.errors import ChangedMeanwhileError
from wordstab.settings import Settings


@dataclass(frozen=True)
class StoredEnsemble:
    database: Database
    row: Row
    runs: list[Row]
    corpus: Row | None

    @classmethod
    def load(cls, database: Database, session: Session, name: str) -> "StoredEnsemble":
        row = require_finished(session, name)
        corpus = session.find("store.corpora", corpus_id=row["corpus_id"])
        return cls(database, row, _runs(session, row), corpus)

    @property
    def name(self) -> str:
        return str(self.row["ensemble"])

    @property
    def is_trained(self) -> bool:
        return self.row["trainer_version"] is not None

    @property
    def settings(self) -> Settings:
        return Settings(**self.row["settings"])

    def space(self, run: Row) -> Space:
        return read_vectors_file(self.database.files.root / run["vectors_file"])

    def spaces(self) -> Iterator[Space]:
        """The runs in order, one in memory at a time."""
        return map(self.space, self.runs)

    def require_unchanged(self, session: Session) -> None:
        """Before a write: no lock was held while the result was computed."""
        if _runs(session, self.row) != self.runs:
            raise ChangedMeanwhileError(self.name)


def _runs(session: Session, ensemble: Row) -> list[Row]:
    return session.select("store.runs", "run", ensemble_id=ensemble["ensemble_id"])
