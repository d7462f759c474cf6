"""Reading a stored paraphrase set."""

from wordstab.db import Row, Session
from wordstab.errors import ChangedMeanwhileError


def read_pairs(session: Session, stored: Row) -> list[Row]:
    key = stored["paraphrase_set_id"]
    return session.select("store.paraphrase_pairs", "pair", paraphrase_set_id=key)


def require_unchanged(session: Session, stored: Row) -> None:
    if session.find("store.paraphrase_sets", paraphrases=stored["paraphrases"]) != stored:
        raise ChangedMeanwhileError(stored["paraphrases"])
