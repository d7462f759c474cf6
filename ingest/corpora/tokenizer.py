"""Text into sentences and words, by ICU's rules and dictionaries."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from html.entities import html5
from itertools import chain, repeat, starmap
from typing import TypeVar
from unicodedata import category, normalize

from icu4py.breakers import SentenceBreaker, WordBreaker

from wordstab.arrays import MAX_SENTENCE_TOKENS
from wordstab.ingest.corpora.documents import Sentence

MAX_TOKEN_CHARACTERS = 100
# A soft hyphen takes up a place in a text, but ends no word and is no part of one.
FILLER = "\xad"

# Soft hyphens, byte-order marks, word joiners and direction marks are not part of a spelling.
_INVISIBLE = "\xad\ufeff\u2060\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
_SPELLING = str.maketrans("’‘", "''", _INVISIBLE)
_needs_respelling = re.compile(f"[’‘{_INVISIBLE}]").search
AROUND_WORDS = ".,;:!?()[]\"'“”„«»‹›¿¡-–—…।،؛؟።፣"
# Scripts whose words end at spaces alone: Latin to Armenian, Arabic to Sinhala, Georgian, Ethiopic,
# Cherokee, and the accented forms of Latin and Greek. Hebrew has its own rules for quotes.
_ALPHABETS = (
    range(0x590), range(0x600, 0xE00), range(0x10A0, 0x1100), range(0x1200, 0x1400),
    range(0x1E00, 0x2000),
)  # fmt: skip
_DOTLESS_I = str.maketrans("Iİ", "ıi")
_ESCAPE = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")
_STRAY_MARKUP = re.compile(
    r"</?(?:a|b|br|div|em|i|img|li|p|span|strong|ul)(?: [a-z-]+=[^<>]*)? ?/?>|\x1b\[[0-9;]*m"
)
_SHORT_LAST_WORD = re.compile(r"(?<![\w'’])([^\W\d_]{1,4}\.) +$")
has_letter_or_digit = re.compile(r"[^\W_]").search
_Value = TypeVar("_Value")
Span = tuple[str, str]  # a sentence's text, and what was written if it has been prepared


class Tokenizer:
    """`language` is an ISO 639 code. `tokenized` text is split at white space alone."""

    def __init__(
        self,
        language: str | None = None,
        *,
        keep_case: bool = False,
        keep_punctuation: bool = False,
        tokenized: bool = False,
    ) -> None:
        self.tokenized = tokenized
        self.overlong = 0  # tokens dropped for their length
        self._locale = language or "en"
        self._keep_case, self.keep_punctuation = keep_case, keep_punctuation
        self._chunks = Memo(self._split_chunk)
        self._tokens = Memo(lambda word: self.token(word) or "")

    def words(self, text: str) -> list[str]:
        return self._words(self._clean(text).split())

    def sentences(self, text: str) -> Iterator[Sentence]:
        """The sentences that have words. A line end always ends one."""
        return chain.from_iterable(starmap(self.cut, self.spans([text])))

    def sentence(self, text: str) -> list[Sentence]:
        """Text known to be one sentence: none if it has no words, several if it is too long."""
        return self.cut(self._clean(text))

    def spans(self, texts: Iterable[str], is_one: bool = False) -> Iterator[Span]:
        """The sentences of several texts, or each text as one, not yet cut into words."""
        clean = map(self._clean, texts)
        return zip(clean if is_one else self.sentence_spans("\n".join(clean)), repeat(""))

    def prepared_spans(self, text: str, written: str, is_one: bool) -> Iterator[Span]:
        """The sentences of `text`, each with the same stretch of `written`."""
        text = self._clean(text, keep_length=True)
        start = 0
        for span in [text] if is_one else self.sentence_spans(text):
            first, last = len(span) - len(span.lstrip()), len(span.rstrip())
            yield span, self._clean(written[start + first : start + last])
            start += len(span)

    def cut(self, text: str, written: str = "") -> list[Sentence]:
        """A span as a sentence: none if it has no words, several if it is too long."""
        stretches = text.split()
        tokens = self._words(stretches)
        if len(tokens) <= MAX_SENTENCE_TOKENS:
            return [Sentence(shown(stretches, written), tokens)] if tokens else []
        starts = range(0, len(tokens), MAX_SENTENCE_TOKENS)
        parts = (tokens[start : start + MAX_SENTENCE_TOKENS] for start in starts)
        return [Sentence(" ".join(part), part) for part in parts]

    def words_of_each(self, stretches: Iterable[str]) -> list[tuple[str, ...]]:
        """For stretches of a span that have no white space."""
        return list(map(self._chunks.__getitem__, stretches))

    def token(self, word: str) -> str | None:
        """A word that is already cut out, as it is stored, or None if it is dropped."""
        word = _respell(word)
        if not (word and (self.keep_punctuation or has_letter_or_digit(word))):
            return None
        if len(word) > MAX_TOKEN_CHARACTERS:
            self.overlong += 1
            return None
        return self._fold(word)

    def tokens(self, words: Iterable[str]) -> list[str]:
        """`token` for each, with "" for one that is dropped."""
        return list(map(self._tokens.__getitem__, words))

    def sentence_spans(self, text: str) -> Iterator[str]:
        """`text` cut at sentence ends, with no character lost."""
        held = ""
        for span in SentenceBreaker(text, self._locale):
            if held and self._ends_sentence(held[-10:]):
                yield held
                held = ""
            held += span
        if held:
            yield held

    def _ends_sentence(self, tail: str) -> bool:
        if self.tokenized and not tail[-1].isspace():
            return False
        # Most sentences end in a longer word, which shows sooner than a search would.
        may_be_short = tail.endswith(" ") and not (tail[-7:-2].isalpha() and len(tail) > 6)
        last = may_be_short and _SHORT_LAST_WORD.search(tail)
        return not (last and _is_abbreviation(last[1], self._locale))

    def _fold(self, word: str) -> str:
        if self._keep_case:
            return word
        if self._locale in ("tur", "aze", "tr", "az"):
            word = word.translate(_DOTLESS_I)
        return normalize("NFC", word.lower())

    def _words(self, stretches: list[str]) -> list[str]:
        # No word spans white space, so ICU sees each distinct stretch between spaces just once.
        return list(chain.from_iterable(map(self._chunks.__getitem__, stretches)))

    def _split_chunk(self, chunk: str) -> tuple[str, ...]:
        if self.tokenized:
            return tuple(filter(None, [self.token(chunk)]))
        # Most chunks are one plain word, perhaps with punctuation around it, and need no ICU.
        chunk = _respell(chunk)
        bare = chunk if self.keep_punctuation else chunk.strip(AROUND_WORDS)
        if is_plain_word(bare) and len(bare) <= MAX_TOKEN_CHARACTERS:
            return (self._fold(bare),) if bare == chunk else self._chunks[bare]
        words: Iterable[str] = WordBreaker(chunk, self._locale)
        if "_" in chunk or "\u200b" in chunk:
            # ICU counts "_" as a letter, but around a word it marks italics.
            words = [word.strip("_\u200b") or word.strip("\u200b") for word in words]
        return tuple(filter(None, map(self._tokens.__getitem__, words)))

    def _clean(self, text: str, keep_length: bool = False) -> str:
        """Scraped text is full of "<br />", "&lt;" and "&amp;quot;", which would become words."""
        if self.tokenized:
            return text
        if keep_length:
            text = _STRAY_MARKUP.sub(lambda tag: " " * len(tag[0]), text)
            return _ESCAPE.sub(lambda each: _character(each).rjust(len(each[0]), FILLER), text)
        if "<" in text or "\x1b" in text:
            text = _STRAY_MARKUP.sub(" ", text)
        return _ESCAPE.sub(_character, text) if "&" in text else text


def shown(stretches: list[str], written: str) -> str:
    """A span as an example, from what white space cuts it into, or from how it was written."""
    return normalize("NFC", " ".join(written.split() if written else stretches))


def _respell(word: str) -> str:
    if word.isascii():
        return word
    return normalize("NFC", word.translate(_SPELLING) if _needs_respelling(word) else word)


def is_plain_word(text: str) -> bool:
    """Whether ICU surely takes it for one word."""
    return (text.isascii() and text.isalpha()) or bool(_plain_word().fullmatch(text))


@cache
def _plain_word() -> re.Pattern[str]:
    characters = [chr(code) for block in _ALPHABETS for code in block]
    letters, marks = ("".join(c for c in characters if category(c)[0] == kind) for kind in "LM")
    run = f"[{letters}][{letters}{marks}]*"
    return re.compile(f"{run}(?:'{run})*|[가-힣]+")


def _character(escape: re.Match[str]) -> str:
    name = escape[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


@lru_cache(maxsize=1 << 14)
def _is_abbreviation(word: str, locale: str) -> bool:
    if len(word) == 2 and word.isupper():  # an initial
        return word != "I."
    if len(word) > 4 and word.islower():
        return False
    # A breaker that knows abbreviations is 30 times as slow to make, so it is asked once a word.
    return len(list(SentenceBreaker(f"{word} Next", f"{locale}@ss=standard"))) == 1


class Memo(dict[str, _Value]):
    """A cache of short keys, bounded in size, whose hits run no Python code."""

    def __init__(self, compute: Callable[[str], _Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> _Value:
        value = self._compute(key)
        if len(key) <= 24:
            if len(self) >= 200_000:
                self.clear()
            self[key] = value
        return value
