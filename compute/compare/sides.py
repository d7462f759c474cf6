"""A stored ensemble as one side of a comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wordstab.arrays import Space
from wordstab.db import Database, Row, Session
from wordstab.db.names import require
from wordstab.db.runs import read_vectors_file
from wordstab.errors import ConflictError, InputError
from wordstab.settings import Settings


@dataclass(frozen=True)
class Side:
    database: Database
    ensemble: Row
    runs: list[Row]
    corpus: Row | None

    @classmethod
    def load(cls, database: Database, session: Session, name: str) -> "Side":
        ensemble = require(session, "ensemble", name)
        if not ensemble["is_measured"]:
            raise InputError(f"{name!r} is not finished; repeat its `wordstab train` command.")
        return cls(
            database,
            ensemble,
            session.select("store.runs", "run", ensemble_id=ensemble["ensemble_id"]),
            session.find("store.corpora", corpus_id=ensemble["corpus_id"]),
        )

    @property
    def name(self) -> str:
        return str(self.ensemble["ensemble"])

    @property
    def is_trained(self) -> bool:
        return self.ensemble["trainer_version"] is not None

    @property
    def settings(self) -> Settings:
        return Settings(**self.ensemble["settings"])

    def space(self, run: Row) -> Space:
        return read_vectors_file(self.database.files.root / run["vectors_file"])

    def spaces(self) -> Iterator[Space]:
        """The runs in order, one in memory at a time."""
        return map(self.space, self.runs)


def require_unchanged(session: Session, sides: Sequence[Side]) -> None:
    """Before a write: no lock was held while the result was computed."""
    for side in sides:
        now = session.select("store.runs", "run", ensemble_id=side.ensemble["ensemble_id"])
        if [run["run_id"] for run in now] != [run["run_id"] for run in side.runs]:
            raise ConflictError(f"Another command changed {side.name!r}; repeat this one.")
