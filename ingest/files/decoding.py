"""A source's bytes as text."""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from wordstab.errors import InputError
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import HEAD_BYTES, FileError, Source

MAX_LINE_CHARACTERS = 64_000_000  # where a line must be held whole: a row, or a JSON object
PIECE_CHARACTERS = 1 << 16

_BINARY = re.compile(rb"%PDF-|\{\\rtf|\x89PNG|\xff\xd8\xff|GIF8[79]a|PK\x03\x04|\xd0\xcf\x11\xe0")
_DECLARATION = re.compile(rb"<\?xml[^>]* encoding=[\"'](?!utf)([\w-]+)", re.IGNORECASE)
_NOT_TEXT = "is not text; save it as plain text or CSV"
_HAS_NUL = "is not text (it has NUL bytes); save it as plain text, or name its --encoding"
_MARK_STRAYS = "wordstab.mark_strays"
_STRAY = re.compile("[\0\udc00-\udcff]")

log = logging.getLogger(__name__)


def _mark_stray(error: UnicodeError) -> tuple[str, int]:
    """As "surrogateescape" does, but for any byte, so that its line can be named."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(0xDC00 + error.object[error.start]), error.end


codecs.register_error(_MARK_STRAYS, _mark_stray)


class Text:
    """A source decoded as it is read, with "\\n" for every line end and no byte-order mark."""

    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.source, self.location = source, source.location
        if _BINARY.match(source.head):
            raise FileError(self.location, _NOT_TEXT)
        self.encoding = check_encoding(encoding) if encoding else _detect(source)
        self.guessed = not encoding and self.encoding != "utf-8"  # worth telling the user
        self._stream = io.TextIOWrapper(source.stream, self.encoding, _MARK_STRAYS)
        try:
            start = io.TextIOWrapper(io.BytesIO(source.head), self.encoding, errors="replace")
            self.sample = start.read(PIECE_CHARACTERS).lstrip("\ufeff")  # its start
        except UnicodeError as error:
            raise undecodable(self.location, self.encoding) from error
        if self.sample.count("\0") > len(self.sample) // 20:
            raise FileError(self.location, _HAS_NUL)

    def sample_lines(self) -> list[str]:
        """The whole lines of `sample`, without their ends."""
        lines = self.sample.split("\n")
        return lines[:-1] if len(self.sample) >= PIECE_CHARACTERS - 1 and lines[1:] else lines

    def pieces(self, size: int = PIECE_CHARACTERS) -> Iterator[str]:
        """Lines with their ends. One of more than `size` characters comes in several pieces."""
        return chain.from_iterable(self._blocks(size))

    def lines(self) -> Iterator[str]:
        """Whole lines with their ends."""
        return chain.from_iterable(self._blocks(MAX_LINE_CHARACTERS + 1, are_whole=True))

    def _blocks(self, size: int, are_whole: bool = False) -> Iterator[list[str]]:
        """Many pieces at a time, since a step of Python for each short line would be slow."""
        line, is_start = 1, True
        try:
            while block := self._stream.read(min(size, PIECE_CHARACTERS)):
                if is_start:
                    block, is_start = block.lstrip("\ufeff"), False
                pieces = io.StringIO(block).readlines()
                if pieces and pieces[-1][-1] != "\n":
                    rest = self._stream.readline(size - len(pieces[-1]))
                    pieces[-1] += rest
                    block += rest
                if "\0" in block or not (block.isascii() or _is_unicode(block)):
                    for number, piece in enumerate(pieces, line):
                        if stray := _STRAY.search(piece):
                            raise _stray_byte(self.location, self.encoding, stray, number)
                if are_whole and pieces and len(pieces[-1]) >= size:
                    reason = f"is longer than {MAX_LINE_CHARACTERS:,} characters; split it"
                    raise FileError(self.location, reason, line + len(pieces) - 1)
                line += len(pieces) - (not block.endswith("\n"))
                del block
                yield pieces
        except UnicodeError as error:
            raise undecodable(self.location, self.encoding) from error


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _stray_byte(location: str, encoding: str, stray: re.Match[str], line: int) -> FileError:
    before = stray.string[max(stray.start() - 20, 0) : stray.start()]
    reason = (
        f"has the byte 0x{ord(stray[0]) & 0xFF:02X} {f'after {before!r}' if before else 'first'}, "
        f"which is not text in {encoding}; delete it, or name the file's --encoding"
    )
    return FileError(location, reason, line)


def undecodable(location: str, encoding: str) -> FileError:
    return FileError(location, f"is not {encoding} throughout; name its encoding with --encoding")


def open_text(source: Source, encoding: str | None = None) -> Text:
    """A Text, with a warning if it is not UTF-8. For many files, use Text and warn once."""
    text = Text(source, encoding)
    if text.guessed:
        log.warning("%s is not UTF-8, and was read as %s.", text.location, text.encoding)
    return text


def read_text(path: Path) -> str:
    """The whole of a small file, which may be compressed."""
    with open_source(path) as source:
        return "".join(open_text(source).lines())


def read_json(text: Text) -> Any:
    try:
        return json.loads("".join(text.lines()))
    except json.JSONDecodeError as error:
        reason = f"is not JSON ({error.msg}); mend it"
        raise FileError(text.location, reason, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise FileError(text.location, "nests too deeply, or has a huge number; mend it") from error


def check_encoding(encoding: str) -> str:
    """Python's own name for an encoding that the user named."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"--encoding {encoding!r} is not known; examples are utf-8, cp1251 and shift_jis."
        ) from error
    return codecs.lookup(encoding).name


def _detect(source: Source) -> str:
    head, is_whole = source.head, len(source.head) < HEAD_BYTES
    declared = _DECLARATION.match(head)
    # Valid UTF-8 gets no guess, which takes some text rich in symbols for Windows-1252.
    with suppress(UnicodeDecodeError):
        codecs.utf_8_decode(head, "strict", is_whole)
        if is_whole or not declared or not head.isascii():
            return "utf-8"
    if declared:
        with suppress(InputError):
            return check_encoding(declared[1].decode())
    # Other encodings seldom form UTF-8's sequences, so this is UTF-8 with a few stray bytes.
    decoded = head.decode(errors="surrogateescape")
    strays = len(_STRAY.findall(decoded))
    if len(decoded) - len(decoded.encode("ascii", "ignore")) >= 2 * strays > 0:
        return "utf-8"

    from charset_normalizer import from_bytes

    match = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None and strays <= max(1, len(head) // 1000):
        return "utf-8"
    if match is None:
        reason = "is not UTF-8, UTF-16 or Windows-1252; name its encoding with --encoding"
        raise FileError(source.location, _HAS_NUL if b"\0" in head else reason)
    return codecs.lookup(match.encoding).name
