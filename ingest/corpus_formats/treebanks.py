"""CoNLL-U, the format of Universal Dependencies and of most parsers' output.

Its ten tab-separated fields are split here: the conllu package also parses the features, which
nothing uses, and takes several times as long.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from wordstab.arrays import MAX_SENTENCE_TOKENS, UNIVERSAL_TAGS
from wordstab.ingest.corpus_formats.interface import CorpusFile, Events, Start
from wordstab.ingest.documents import Sentence
from wordstab.ingest.sources import FileError

MAX_SENTENCE_LINES = 100_000

_COMMENT = re.compile(r"#\s*(newdoc(?: id)?|text|meta::[^\s=]+)\s*(?:=\s*(.*))?$")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a multiword token or an empty node
_TAGS = {tag: tag for tag in UNIVERSAL_TAGS} | {"CONJ": "CCONJ"}


class _Word(NamedTuple):
    line: int
    form: str
    token: str | None  # None if dropped
    tag: str
    head: int | None
    relation: str


def read_conllu(file: CorpusFile) -> Events:
    words: list[_Word] = []
    text = ""
    start: Start | None = None
    metadata: dict[str, str] = {}
    tokens: dict[tuple[str, str], str] = {}
    for number, line in enumerate(chain(file.text.lines(), ["\n"]), 1):
        if line.isspace():
            if words:
                if start:
                    yield Start(start.name, metadata)
                yield from _sentences(file, text, words)
                words, text, start, metadata = [], "", None, {}
        elif not line.startswith("#"):
            if word := _word(file, line, number, len(words) + 1, tokens):
                words.append(word)
        elif comment := _COMMENT.match(line.strip()):
            key, value = comment[1], comment[2] or ""
            if key == "text":
                text = value
            elif key.startswith("newdoc"):
                start = Start(value or file.part(number))
            else:
                metadata[key.removeprefix("meta::")] = value


def _word(
    file: CorpusFile, line: str, number: int, position: int, tokens: dict[tuple[str, str], str]
) -> _Word | None:
    location = file.source.location
    fields = line.strip().split("\t")
    if len(fields) != 10:
        reason = f"has {len(fields)} tab-separated fields where CoNLL-U has 10"
        raise FileError(location, reason, number)
    identifier, form, lemma, tag, _, _, head, relation, _, _ = fields
    if identifier != str(position):
        if _NOT_A_WORD.fullmatch(identifier):
            return None
        reason = f"word {identifier[:20]!r} is out of order; end each sentence with a blank line"
        raise FileError(location, reason, number)
    if position > MAX_SENTENCE_LINES:
        reason = f"is in a sentence of over {MAX_SENTENCE_LINES:,} words; split it"
        raise FileError(location, reason, number)
    if head != "_" and not (head.isdecimal() and len(head) < 10):
        raise FileError(location, f"the head {head[:20]!r} is not a word's number", number)
    tag = _TAGS.get(tag.upper(), "")
    spelling = form if file.options.unit == "form" or lemma == "_" else lemma
    token = tokens.get((spelling, tag)) or _token(file, spelling, tag)
    if token and len(tokens) < 100_000:
        tokens[spelling, tag] = token
    return _Word(number, form, token, tag, None if head == "_" else int(head), relation)


def _token(file: CorpusFile, spelling: str, tag: str) -> str | None:
    if tag == "PUNCT" and not file.options.keep_punctuation:
        return None
    token = file.tokenizer.token(spelling)
    if token and file.options.unit == "lemma-pos":
        return f"{(tag or 'X').lower()}#{token}"
    return token


def _sentences(file: CorpusFile, text: str, words: list[_Word]) -> Iterator[Sentence]:
    for word in words:
        if word.head and word.head > len(words):
            reason = f"has the head {word.head} in a sentence of {len(words)} words"
            raise FileError(file.source.location, reason, word.line)
    parsed = any(word.head is not None for word in words)
    tagged = any(word.tag for word in words)
    kept = [(number, word) for number, word in enumerate(words, 1) if word.token]
    for start in range(0, len(kept), MAX_SENTENCE_TOKENS):
        part = dict(kept[start : start + MAX_SENTENCE_TOKENS])
        # A word whose head was dropped, or lies in another part, has none.
        positions: dict[int | None, int] = {old: new for new, old in enumerate(part, 1)}
        whole = len(part) == len(kept)
        yield Sentence(
            (whole and text) or " ".join(w.form for w in (words if whole else part.values())),
            [word.token or "" for word in part.values()],
            [word.tag for word in part.values()] if tagged else None,
            [positions.get(word.head, 0) for word in part.values()] if parsed else None,
            [word.relation for word in part.values()] if parsed else None,
        )
