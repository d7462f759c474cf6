"""The English names of ISO 639-3 languages, which the views show beside the codes."""

from wordstab.db import Session
from wordstab.db.reference import name_languages
from wordstab.values.language_names import language_names


def store_language_names(session: Session) -> None:
    name_languages(session, language_names)
