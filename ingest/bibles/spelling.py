"""Words in the orthographies of Bible translations, which general rules would cut up."""

import re
from collections.abc import Sequence

from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.tokenizer import Tokenizer

# An apostrophe that follows a letter in this share of words is part of the spelling. A closing
# quotation mark comes nowhere near, since it mostly follows punctuation.
_LETTER_SHARE = 0.02
_LETTER_APOSTROPHE = "\N{MODIFIER LETTER APOSTROPHE}"
_LETTER = r"[^\W\d_]|[\u0300-\u036f]"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_TONES = re.compile(r"(?<=\S)[⁰¹²³⁴-⁹]+")
_NOT_SPELLING = re.compile(
    r"[\[\]\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"  # brackets around supplied words; controls
    r"|\u0301(?<=[аеиіїоуыэюяєАЕИІЇОУЫЭЮЯЄ].)"  # stress, which is marked in some places alone
    r"|\u200c(?:(?!\w)|(?<!\S.))"  # a non-joiner with nothing to keep apart
)


class VerseTokenizer:
    """Tokenizes one translation, whose `texts` show how it uses apostrophes."""

    def __init__(self, language: str | None, texts: Sequence[str]) -> None:
        self._tokenizer = Tokenizer(language)
        whole = " ".join(texts)
        enough = _LETTER_SHARE * (whole.count(" ") + 1)
        marks = [
            f"{mark}(?:(?<=(?:{_LETTER}).)|(?={_LETTER}))"
            for mark in "'’"
            if len(re.findall(f"{mark}(?<=(?:{_LETTER}).)", whole)) >= enough
        ]
        self._letters = re.compile("|".join(marks)) if marks else None

    def sentences(self, verse: str) -> list[Sentence]:
        """A verse as one sentence, or as none if it has no words."""
        text = _TONES.sub(lambda tones: tones[0].translate(_SUPERSCRIPTS), verse)
        text = _NOT_SPELLING.sub("", text)
        if self._letters:
            text = self._letters.sub(_LETTER_APOSTROPHE, text)
        sentences = self._tokenizer.sentence(text)
        if self._letters:
            sentences = [each._replace(tokens=_as_typed(each.tokens)) for each in sentences]
        if len(sentences) == 1 and text != verse:
            return [sentences[0]._replace(text=" ".join(verse.split()))]
        return sentences


def _as_typed(tokens: list[str]) -> list[str]:
    return " ".join(tokens).replace(_LETTER_APOSTROPHE, "'").split(" ")
