"""Stored lexicons, and the table of words that a language's lexicons make together."""

from wordstab.db import analyses
from wordstab.db.session import Session


def delete_lexicon(session: Session, name: str, language: str) -> None:
    session.delete("store.lexicons", lexicon=name, language=language)
    # So that a study file reads its lexicons again.
    analyses.invalidate(session, "lexicon", "removed")


def combine_lexicons(session: Session, language: str) -> None:
    """After any change to a language's lexicons. The models that read them go."""
    analyses.invalidate(session, "lexicons", language)
    session.run("explain/combine_lexicons", language=language)
