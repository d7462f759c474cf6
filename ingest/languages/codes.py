"""Language codes."""

from wordstab.errors import InputError


def iso639_3(code: str) -> str:
    """The ISO 639-3 code for a 639-1, 639-2 or 639-3 code, or for a language's English name."""
    import pycountry

    typed = code.strip().replace("_", "-")
    for field, value in (
        ("alpha_3", typed),
        ("alpha_2", typed),
        ("bibliographic", typed),
        ("name", typed),
        ("alpha_2", typed.partition("-")[0]),  # "pt-BR"
    ):
        if language := pycountry.languages.get(**{field: value}):
            return str(language.alpha_3)
    raise InputError(f"{code!r} is not a language code; give an ISO 639 code such as en or eng.")
