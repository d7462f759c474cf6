"""Sentences from a token a row, whatever holds the rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import unescape
from itertools import islice
from typing import NamedTuple

from wordstab.ingest.corpora.formats.interface import CorpusInput, Events, Start, Words
from wordstab.ingest.corpora.formats.plain import CLOSERS, STOPS, TEXT_MARK
from wordstab.ingest.files.guessing import mostly
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.languages.tagsets import Tagset

MAX_SENTENCE_ROWS = 100_000

# The names that columns go by, the likeliest first.
ROLES = {
    "form": ("token", "word", "form", "word_form", "token_text", "orth", "text"),
    "lemma": ("lemma", "lemmas", "lempos"),
    "tag": ("upos", "pos", "upostag", "cpos", "pos_tag", "tag", "xpos"),
    "id": ("token_id", "tid", "word_id", "token_index", "i", "id"),
    "head": ("head_token_id", "tid_source", "head_id", "head_index", "head_i", "dephead", "head"),
    "relation": ("dep_rel", "deprel", "dep", "relation", "dependency"),
    "sentence": (
        "sentence_id", "sent_id", "sid", "sentence_index", "sentence_number", "sentence #",
        "sentence", "sent",
    ),
    "document": ("doc_id", "document_id", "text_id", "document", "doc", "filename", "file", "book"),
}  # fmt: skip

_NO_LEMMA = frozenset(["", "_", "NA", "<unknown>", "<nul>", "@card@", "@ord@"])
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine writes boat-n
_BREAK = re.compile(r"</?(p|h|s|eos|sos)>|-DOCSTART-")


class Token(NamedTuple):
    form: str
    lemma: str = ""
    tag: str = ""
    id: str = ""
    head: str = ""
    relation: str = ""


class Annotation(NamedTuple):
    """What a file's rows hold."""

    has_lemmas: bool
    tagset: Tagset | None
    has_heads: bool
    ends_at_stops: bool  # since nothing else marks the end of a sentence
    has_lempos: bool = False


GLUE = Token("")  # no space stood between the tokens on its two sides
Rows = Iterable[Token | Start | None]  # None ends a sentence


def token_events(source: CorpusInput, rows: Rows, annotation: Annotation) -> Events:
    if source.options.unit == "lemma-pos" and not annotation.tagset:
        reason = "has no column of tags from a known set for --unit lemma-pos; use --unit lemma"
        raise FileError(source.location, reason)
    tokens: list[Token] = []
    has_stopped = False
    for row in _with_marks(rows):
        goes_on = isinstance(row, Token) and not (has_stopped and row.form.strip(STOPS + CLOSERS))
        if not goes_on or len(tokens) >= MAX_SENTENCE_ROWS:
            yield from _words(tokens, annotation)
            tokens, has_stopped = [], False
        if isinstance(row, Start):
            yield row
        elif row:
            tokens.append(row)
            has_stopped |= annotation.ends_at_stops and is_stop(row.form)
    yield from _words(tokens, annotation)


def is_stop(form: str) -> bool:
    return bool(form) and not form.strip(STOPS)


def is_lempos(lemmas: Sequence[str]) -> bool:
    return mostly(map(_LEMPOS.search, lemmas))


def without_pos(lemma: str) -> str:
    return _LEMPOS.sub("", lemma)


def are_single_words(source: CorpusInput, cells: Sequence[str]) -> bool:
    """Spaces alone do not tell, since a Chinese sentence has none."""
    several = (
        cell
        for cell in cells
        if " " in cell or not (cell.isascii() or len(source.tokenizer.words(cell)) <= 2)
    )
    too_many = -(-len(cells) // 5)
    return len(list(islice(several, too_many))) < too_many


def named_document(name: str, metadata: Mapping[str, str]) -> Start:
    return Start(name, {"id": name, **metadata})


def _with_marks(rows: Rows) -> Iterator[Token | Start | None]:
    """Some corpora write the starts of texts and paragraphs as if they were words."""
    name = None
    for row in rows:
        if isinstance(row, Start):
            name = row.name
        elif row and row.form[:1] in "@#<-":
            if mark := TEXT_MARK.match(row.form):
                row = None if mark[1] == name else named_document(name := mark[1], {})
            elif _BREAK.fullmatch(row.form):
                row = None
        yield row


def _words(rows: list[Token], annotation: Annotation) -> Iterator[Words]:
    tokens = [row for row in rows if row.form]
    if not tokens:
        return
    forms, lemmas, typed_tags, ids, typed_heads, relations = zip(*tokens, strict=True)
    written = " ".join(row.form or "\0" for row in rows).replace(" \0 ", "").replace("\0", "")
    if "&" in written:
        written, forms, lemmas = unescape(written), _unescaped(forms), _unescaped(lemmas)
    if annotation.has_lempos:
        lemmas = tuple(map(without_pos, lemmas))
    tags = list(map(annotation.tagset, typed_tags)) if annotation.tagset else None
    heads = None
    if annotation.has_heads:
        numbers = {each or str(number): number for number, each in enumerate(ids, 1)}
        # spaCy makes the root its own head.
        heads = [numbers.get(head, 0) for head in typed_heads]
        heads = [0 if head == number else head for number, head in enumerate(heads, 1)]
        tags = tags or [""] * len(forms)
    known = [form if each in _NO_LEMMA else each for form, each in zip(forms, lemmas, strict=True)]
    yield Words(
        written.strip(),
        forms,
        known if annotation.has_lemmas else None,
        tags,
        heads,
        relations if heads else None,
    )


def _unescaped(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(unescape(cell) if ";" in cell else cell for cell in cells)
