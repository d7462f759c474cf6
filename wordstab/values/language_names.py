"""The English names of ISO 639-3 languages."""

import re
from functools import cache


@cache
def language_names() -> dict[str, str]:
    import pycountry

    return {
        language.alpha_3: re.sub(r" \((individual language|\d+-)\)", "", language.name)
        for language in pycountry.languages
    }
