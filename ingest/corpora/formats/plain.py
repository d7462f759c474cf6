"""Plain text: running prose, a sentence a line, or a document a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Start
from wordstab.ingest.corpora.formats.passages import Passage
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import PIECE_CHARACTERS

MAX_WRAP_WIDTH = 200

_CLOSERS = "\"'”’»)]」』"
_STOPS = ".!?…。！？।؟۔።"
_FINAL_STOPS = tuple(_STOPS)
_INNER_STOP = re.compile(f"[{_STOPS}][{re.escape(_CLOSERS)}]* +\\S|[。！？].")


def read_text(file: CorpusFile) -> Events:
    """With no format named: lines are joined only if they look hard-wrapped."""
    return _text(file.text.pieces(), file.text.sample_lines(), file.tokenizer)


def split_text(text: str, tokenizer: Tokenizer) -> Iterator[Sentence]:
    """A cell or field, read as a text file would be."""
    if "\n" not in text and len(text) < PIECE_CHARACTERS:
        return iter(tokenizer.sentence(text)) if tokenizer.tokenized else tokenizer.sentences(text)
    text = text.replace("\r\n", "\n")
    pieces = (piece[0] for piece in re.finditer(f".{{1,{PIECE_CHARACTERS}}}\n?|\n", text))
    return _text(pieces, text[:PIECE_CHARACTERS].split("\n"), tokenizer)


def read_prose(file: CorpusFile) -> Events:
    width = min(_width(file.text.sample_lines()), MAX_WRAP_WIDTH)
    return _unwrap(file.text.pieces(), width, file.tokenizer)


def read_sentences(file: CorpusFile) -> Events:
    passage = Passage(file.tokenizer)
    passage.is_one_sentence = True
    line, at_line_start = 1, True
    for piece in file.text.pieces():
        if at_line_start and piece.isspace():
            yield Start(file.part(line + 1))
        yield from passage.add(piece)
        if at_line_start := piece.endswith("\n"):
            yield from passage.end()
            line += 1
    yield from passage.end()


def read_documents(file: CorpusFile) -> Events:
    passage = Passage(file.tokenizer)
    line = 1
    yield Start(file.part(line))
    for piece in file.text.pieces():
        yield from passage.add(piece)
        if piece.endswith("\n"):
            yield from passage.end()
            line += 1
            yield Start(file.part(line))
    yield from passage.end()


def _text(pieces: Iterable[str], sample: list[str], tokenizer: Tokenizer) -> Iterator[Sentence]:
    if not tokenizer.tokenized and _is_wrapped(sample):
        yield from _unwrap(pieces, _width(sample), tokenizer)
        return
    passage = Passage(tokenizer)
    passage.is_one_sentence = tokenizer.tokenized
    for piece in pieces:
        yield from passage.add(piece)
        if piece.endswith("\n"):
            yield from passage.end()
    yield from passage.end()


def _unwrap(pieces: Iterable[str], width: int, tokenizer: Tokenizer) -> Iterator[Sentence]:
    """A paragraph ends at a blank line, before an indent, or after a short line (a heading)."""
    passage = Passage(tokenizer)
    previous, previous_indent = "", 0
    for piece in pieces:
        words = piece.lstrip()
        indent = len(piece) - len(words)
        if previous.endswith("\n"):
            short = len(previous) + len(words.partition(" ")[0]) < width / 2
            if not words or ((short or indent > previous_indent) and not words[0].islower()):
                yield from passage.end()
        yield from passage.add(piece)
        previous, previous_indent = piece, indent
    yield from passage.end()


def _width(lines: list[str]) -> int:
    """The length of the long lines, leaving aside the odd address or table row."""
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _is_wrapped(lines: list[str]) -> bool:
    """Whether lines stop at a margin, and sentences elsewhere."""
    width = _width(lines)
    if width > MAX_WRAP_WIDTH:
        return False
    followed = unfinished = full = stops = 0
    for line, following in pairwise([*map(str.rstrip, lines), ""]):
        if not line:
            continue
        finished = line.rstrip(_CLOSERS).endswith(_FINAL_STOPS)
        stops += bool(_INNER_STOP.search(line)) or (finished and following[:1] in " \t")
        if following:
            followed += 1
            if not finished:
                unfinished += 1
                full += len(line) + 1 + len(following.split(None, 1)[0]) >= 0.8 * width
    punctuated = stops * 1000 >= sum(map(len, lines))
    return punctuated and 3 * unfinished >= followed and 2 * full >= unfinished > 0
