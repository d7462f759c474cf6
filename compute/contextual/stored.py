"""Finding a stored paraphrase set."""

from wordstab.db.session import Row, Session
from wordstab.errors import NotFoundError, WordstabError, did_you_mean


def require_set(session: Session, name: str) -> Row:
    if row := session.find("store.paraphrase_sets", paraphrases=name):
        return row
    names = [row["paraphrases"] for row in session.select("store.paraphrase_sets")]
    hint = did_you_mean(name, names) or " Read one with `wordstab ingest paraphrases`."
    raise NotFoundError(f"There is no paraphrase set {name!r}.{hint}")


def read_pairs(session: Session, stored: Row) -> list[Row]:
    key = stored["paraphrase_set_id"]
    return session.select("store.paraphrase_pairs", "pair", paraphrase_set_id=key)


def check_unchanged(session: Session, stored: Row) -> None:
    if require_set(session, stored["paraphrases"]) != stored:
        raise WordstabError(
            f"{stored['paraphrases']!r} was replaced meanwhile; repeat the command."
        )
