"""Signs in a corpus's text that it was misread or needs preparing, whatever its format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wordstab.ingest.corpora.chunks import TextChunk, characters_of, text_of
from wordstab.ingest.corpora.formats.interface import Passage
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS
from wordstab.ingest.corpora.preparing.spelling import OLD_LETTERS
from wordstab.options.reading import ReadingOptions
from wordstab.showing.messages import flag_with

_ALWAYS_SEARCHED = 500_000  # characters; of the rest, one in 25


class Symptom(NamedTuple):
    what: str
    pattern: re.Pattern[str]
    rate: float  # a warning needs this many matches in a million characters
    remedy: str
    option: str | None = None  # once the user has set this, the warning is not needed
    # Each match holds one of these. They spare most texts a pattern that is slow to search for.
    clues: Sequence[str] = ("",)

    def matches(self, text: str) -> list[re.Match[str]]:
        return list(self.pattern.finditer(text)) if any(map(text.__contains__, self.clues)) else []


def _stripped(what: str, pattern: str, rate: float, other: str = "", clue: str = "") -> Symptom:
    remedy = f"{flag_with('--strip', pattern)} removes them{other}"
    return Symptom(what, re.compile(pattern, re.MULTILINE), rate, remedy, clues=(clue,))


_TAGS = "NN[SP12]?|VB[DGNZ]?|VV[DGNZ0]|DT|JJ|NOUN|VERB|DET|ADP|nn[s12]?|vbd|vvd|jj"
# Other brackets may hold words that an editor or translator supplied.
_NOTES = (
    "applau|aplaus|laugh|music|músic|musi[kq]|inaudible|crosstalk|cheer|noise|sigh|beifall|rires"
    "|risas|citation needed|illustration"
)
# "pre- and post-war" has no broken word.
_CONJUNCTIONS = "and|or|to|und|oder|bzw|sowie|en|of|og|och|eller|ja"
_URLS = Symptom(
    "web addresses, whose parts become words",
    re.compile(r"://\S+|www\.\S+|\.(?:com|org|net|co|ly)/\w\S*"),
    100,
    "--drop-urls drops them",
    "drop_urls",
    clues=("/", "www."),
)
_OLD_LETTERS = Symptom(
    "ligatures or the long s, which make two words of one",
    re.compile(f"[{OLD_LETTERS}]"),
    10,
    "--fold-letters folds them",
    "fold_letters",
    clues=OLD_LETTERS,
)
SYMPTOMS = (
    _URLS,
    _OLD_LETTERS,
    Symptom(
        "words that a hyphen breaks at a line end",
        re.compile(
            rf"[{HYPHENS}](?<=[^\W\d_]{{2}}.)(?:[ \t]*\n\s*| (?!(?:{_CONJUNCTIONS})\b))"
            "[a-zß-ÿſа-яα-ω]"
        ),
        1000,
        "--join-hyphens rejoins them",
        "join_hyphens",
        clues=HYPHENS,
    ),
    Symptom(
        "Project Gutenberg's header or licence",
        re.compile(
            r"(?:START|END) OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg"
        ),
        0,
        "--drop-gutenberg drops them",
        clues=("GUTENBERG", "Gutenberg"),
    ),
    _stripped(
        "tags of markup, which become words",
        r"</?[A-Za-z][\w:-]*(?: [\w:-]+=[^<>]*)?/?>",
        2000,
        ", and --format xml reads XML",
    ),
    Symptom(
        "notes in brackets, which become words",
        re.compile(rf"\[ ?(?i:{_NOTES})[^][]{{0,40}}\]"),
        500,
        flag_with("--strip", r"\[[^]]*\]") + " removes all that is in square brackets",
    ),
    _stripped("notes that become words", r"\((?i:applause|laughter|beifall)[^)]*\)", 500),
    Symptom(
        "parts of speech attached to its words",
        re.compile(rf"/(?:{_TAGS})\b"),
        5000,
        flag_with("--strip", r"/[^\s/]+(?!\S)") + " removes them",
    ),
    Symptom(
        "parts of speech attached to its words",
        re.compile(rf"_(?:{_TAGS})\b"),
        5000,
        flag_with("--strip", r"_[^\s_]+(?!\S)") + " removes them",
    ),
    Symptom(
        "parts of speech among its words",
        re.compile(rf"[\t\n ,;(|](?:{_TAGS})[\s,;|]"),
        5000,
        "--format tokens reads a token a line",
    ),
    Symptom(
        "fields of JSON among its words",
        re.compile(r"[{,] ?[\"'][\w-]+[\"']: ?[\"'\d\[{]"),
        2000,
        "--format json reads records, and --text-column chooses their text",
        clues=('":', "':"),
    ),
    Symptom(
        "times, as in subtitles",
        re.compile(r":\d\d[.,:]\d\d|^\d+:\d\d$", re.MULTILINE),
        3000,
        "--format subtitles reads those, and "
        + flag_with("--strip", r"\d+(:\d\d)+([.,]\d+)?")
        + " removes others",
        clues=":",
    ),
    Symptom(
        "columns that tabs separate, which all become words",
        re.compile(r"\t(?<=\S\t)\S"),
        20_000,
        "--format tokens reads a token a line, and --format csv a table",
    ),
    _stripped(
        "escapes or commands, which become words", r"\\[nrt](?![a-z]+\{)|\\[a-z]+(?=\{)", 2000
    ),
    _stripped("labels, which become words", r"__label__\S+", 500),
    _stripped(
        "mail headers, which become words",
        r"^(?:From|To|Cc|Date|Subject|Message-I[Dd]|Content-[\w-]+|X-[\w-]+): .*",
        1000,
    ),
    Symptom(
        "words that are cut into pieces",
        re.compile(r"@@ (?<=[^\W\d_]@@ )|▁\w| ##[^\W\d_]"),
        5000,
        "use the text from before a subword tokeniser, or keep the pieces with --tokenized",
        "tokenized",
        clues=("@@ ", "▁", "##"),
    ),
    _stripped("retweets that are cut short", r"^RT @\w+:[^…]{0,200}…$", 300, clue="…"),
    Symptom(
        "characters of a private font, which cut its words in two",
        re.compile(r"[\ue000-\uf8ff](?<=[^\W\d_].)[^\W\d_]"),
        200,
        "replace them with Unicode's letters first",
    ),
    Symptom(
        "letters that were garbled before the file was saved",
        re.compile("Ã[\xa0-\xbf]|â€|\ufffd"),
        200,
        "save it again from its source, or check --encoding",
        clues="Ãâ\ufffd",
    ),
)
_HARMLESS_MARKUP = re.compile(r"</?(?:a|b|br|div|em|i|img|li|p|span|strong|ul)\b")


def settled(options: ReadingOptions, opening: Sequence[TextChunk]) -> ReadingOptions:
    """The options, with those two turned on that nobody wants off, if the opening needs them."""
    shown = list(zip(opening, map(text_of, opening), strict=True))
    for symptom in (_URLS, _OLD_LETTERS):
        assert symptom.option
        if getattr(options, symptom.option) is None:
            texts = [text for chunk, text in shown if _shows(chunk, symptom, options)]
            found = sum(len(symptom.matches(text)) for text in texts)
            if found * 1e6 > symptom.rate * sum(map(len, texts)):
                options = replace(options, **{symptom.option: True})  # type: ignore[arg-type]
    return options


class TextInspector:
    """Searches a sample of the text, as it is after preparing."""

    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self._symptoms = [
            each for each in SYMPTOMS if not each.option or not _is_set(options, each.option)
        ]
        self._seen = self._searched = 0
        self._counts: Counter[Symptom] = Counter()
        self._examples: dict[Symptom, str] = {}

    def watching(self, chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
        for chunk in chunks:
            if self._searched <= _ALWAYS_SEARCHED + self._seen // 25:
                self._search(chunk)
            self._seen += characters_of(chunk)
            yield chunk

    def warnings(self) -> Iterator[str]:
        for symptom, count in self._counts.items():
            if count * 1e6 > symptom.rate * self._searched:
                example = self._examples[symptom]
                yield f"The text has {symptom.what}, as in {example}; {symptom.remedy}."

    def _search(self, chunk: TextChunk) -> None:
        text = text_of(chunk)
        self._searched += len(text)
        for symptom in self._symptoms:
            if not _shows(chunk, symptom, self._options):
                continue
            found = symptom.matches(text)
            if not self._options.tokenized:  # the tokeniser removes these
                found = [each for each in found if not _HARMLESS_MARKUP.match(each[0])]
            if found:
                self._counts[symptom] += len(found)
                self._examples.setdefault(symptom, f"{_around(found[0])!r} ({chunk.start.name})")


def _is_set(options: ReadingOptions, option: str) -> bool:
    return bool(getattr(options, option) != getattr(ReadingOptions, option))


def _shows(chunk: TextChunk, symptom: Symptom, options: ReadingOptions) -> bool:
    """Where the file has cut the words, an address is one token, and a tag is in its column."""
    if symptom is _OLD_LETTERS:
        return True
    return isinstance(chunk.items[0], Passage) and not (symptom is _URLS and options.tokenized)


def _around(match: re.Match[str]) -> str:
    """The match, with the rest of the words that it starts and ends in."""
    before = re.split(r"\s", match.string[max(match.start() - 20, 0) : match.start()])[-1]
    after = re.split(r"\s", match.string[match.end() : match.end() + 20])[0]
    return " ".join(f"{before}{match[0][:60]}{after}".split())
