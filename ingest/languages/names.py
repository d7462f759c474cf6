"""The English names of ISO 639-3 languages, which the views show beside the codes."""

import re

import pyarrow as pa

from wordstab.db import Session


def store_language_names(session: Session) -> None:
    if session.find("store.language_names", iso639_3="eng"):
        return
    import pycountry

    names = {
        language.alpha_3: re.sub(r" \((individual language|\d+-)\)", "", language.name)
        for language in pycountry.languages
    }
    table = pa.table({"iso639_3": list(names), "language_name": list(names.values())})
    session.append("store.language_names", table)
