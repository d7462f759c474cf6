"""CoNLL-U, the format of Universal Dependencies and of most parsers' output.

Its ten tab-separated fields are split here: the conllu package also parses the features, which
nothing uses, and takes several times as long.
"""

import re
from collections.abc import Iterator
from itertools import chain

from wordstab.arrays import UNIVERSAL_TAGS
from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Start, Words
from wordstab.ingest.corpora.sentences import word_sentences
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.streams import FileError

MAX_SENTENCE_LINES = 100_000

_COMMENT = re.compile(r"#\s*(newdoc(?: id)?|text|meta::[^\s=]+)\s*(?:=\s*(.*))?$")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a multiword token or an empty node
_TAGS = {tag: tag for tag in UNIVERSAL_TAGS} | {"CONJ": "CCONJ"}


def read_conllu(file: CorpusFile) -> Events:
    return _events(file.text)


def parse_conllu(text: Text, tokenizer: Tokenizer) -> Iterator[Start | Sentence]:
    """For a file that is no corpus, such as a benchmark."""
    for event in _events(text):
        yield from [event] if isinstance(event, Start) else word_sentences(event, tokenizer)


def _events(text: Text) -> Iterator[Start | Words]:
    words: list[list[str]] = []  # the fields of each
    lines: list[int] = []
    written = ""
    name: str | None = None
    metadata: dict[str, str] = {}
    for number, line in enumerate(chain(text.lines(), [""]), 1):
        fields = line.strip().split("\t")
        if fields[0] == str(len(words) + 1) and len(fields) == 10:
            if len(words) == MAX_SENTENCE_LINES:
                reason = f"is in a sentence of over {MAX_SENTENCE_LINES:,} words; split it"
                raise FileError(text.location, reason, number)
            words.append(fields)
            lines.append(number)
        elif not fields[0]:
            if words:
                if name:
                    yield Start(name, metadata)
                heads = _heads(text.location, words, lines)
                yield _words(written, words, heads)
                words, lines, written, name, metadata = [], [], "", None, {}
        elif not line.startswith("#"):
            _check_is_no_word(text.location, fields, number)
        elif comment := _COMMENT.match(line.strip()):
            key, value = comment[1], comment[2] or ""
            if key == "text":
                written = value
            elif key.startswith("newdoc"):
                name = value or f"{text.source.name}:{number}"
            else:
                metadata[key.removeprefix("meta::")] = value


def _check_is_no_word(location: str, fields: list[str], line: int) -> None:
    if len(fields) != 10:
        reason = f"has {len(fields)} tab-separated fields where CoNLL-U has 10; mend the line"
        raise FileError(location, reason, line)
    if not _NOT_A_WORD.fullmatch(fields[0]):
        reason = f"word {fields[0][:20]!r} is out of order; end each sentence with a blank line"
        raise FileError(location, reason, line)


def _heads(location: str, words: list[list[str]], lines: list[int]) -> list[int] | None:
    """None for a sentence that is not parsed."""
    typed = [word[6] for word in words]
    heads = [int(head) if head.isdecimal() and len(head) < 10 else -1 for head in typed]
    if min(heads) < 0 or max(heads) > len(words):
        for line, cell, head in zip(lines, typed, heads, strict=True):
            if cell != "_" and not 0 <= head <= len(words):
                reason = f"has the head {cell[:20]} in a sentence of {len(words)} words; mend it"
                raise FileError(location, reason, line)
    return heads if max(heads) >= 0 else None


def _words(written: str, words: list[list[str]], heads: list[int] | None) -> Words:
    _, forms, lemmas, typed_tags, _, _, _, relations, _, _ = zip(*words, strict=True)
    tags = [_TAGS.get(tag.upper(), "") for tag in typed_tags]
    return Words(
        written or " ".join(forms),
        forms,
        [form if lemma == "_" else lemma for form, lemma in zip(forms, lemmas, strict=True)],
        tags if any(tags) else None,
        heads,
        relations if heads else None,
    )
