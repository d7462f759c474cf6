"""The English names of ISO 639-3 languages, which the views show beside the codes."""

import re

from wordstab.db import Session
from wordstab.db.reference import name_languages


def store_language_names(session: Session) -> None:
    name_languages(session, _names)


def _names() -> dict[str, str]:
    import pycountry

    return {
        language.alpha_3: re.sub(r" \((individual language|\d+-)\)", "", language.name)
        for language in pycountry.languages
    }
