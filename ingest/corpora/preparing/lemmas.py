"""Lemmas for text that has none, from simplemma's dictionaries."""

from collections.abc import Callable
from functools import cache, partial

# Languages that simplemma files under a wider or narrower code.
_CODES = {
    "arb": "ar", "bos": "hbs", "cnr": "hbs", "ekk": "et", "hbs": "hbs", "hrv": "hbs", "lvs": "lv",
    "nor": "nb", "pes": "fa", "srp": "hbs", "swh": "sw", "zsm": "ms",
}  # fmt: skip


@cache
def lemmatizer(language: str) -> Callable[[str], str]:
    """`language` is an ISO 639-3 code, for which `why_no_lemmas` has no objection."""
    from simplemma import lemmatize

    return partial(lemmatize, lang=_code(language))


@cache
def why_no_lemmas(language: str | None) -> str | None:
    if language is None:
        return "looking them up needs its --language"
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if _code(language) in SUPPORTED_LANGUAGES:
        return None
    return f"simplemma has no dictionary for {language!r}; lemmatise it first, to CoNLL-U"


def _code(language: str) -> str:
    import pycountry

    short = getattr(pycountry.languages.get(alpha_3=language), "alpha_2", language)
    return _CODES.get(language, str(short))
