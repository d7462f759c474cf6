"""A source's bytes as text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import chardet

from wordstab.errors import InputError
from wordstab.ingest.files.sheets import as_csv
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import HEAD_BYTES, FileError, NotATextError, Source
from wordstab.showing.messages import log

MAX_LINE_CHARACTERS = 64_000_000  # where a line must be held whole: a row, or a JSON object
PIECE_CHARACTERS = 1 << 16

_DOCUMENT = re.compile(rb"%PDF-|\{\\rtf|PK\x03\x04|\xd0\xcf\x11\xe0")
_DECLARED = re.compile(rb"(?i)<\?xml[^>]* encoding=[\"'](?!utf)([\w-]+)")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a")
_UNASKED = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# The library confuses these in short files, so they are only suggested.
_TO_BE_NAMED = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "koi8-r"),
    *("cp874", "cp932", "cp949", "euc-jp", "gb18030", "big5"),
)
_AS_LIKELY = 0.03  # a lead in confidence that a few accents give by chance
_MARK_STRAYS = "wordstab.mark_strays"
_STRAY = re.compile("[\0\udc00-\udcff]")


def _mark_stray(error: UnicodeError) -> tuple[str, int]:
    """As "surrogateescape" does, but for any byte, so that its line can be named."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(0xDC00 + error.object[error.start]), error.end


codecs.register_error(_MARK_STRAYS, _mark_stray)


class Text:
    """A source decoded as it is read, with "\\n" for every line end and no byte-order mark."""

    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.source = source = as_csv(source)
        self.location = source.location
        if _DOCUMENT.match(source.head):
            raise FileError(self.location, "is not text; save it as plain text or CSV")
        if source.is_converted:
            encoding = "utf-8"
        # What an XML file says of itself is only likely, since an editor may have made it untrue.
        stated = _DECLARED.match(source.head)
        declared = check_encoding(stated[1].decode() if stated else "utf-8")
        self.encoding = check_encoding(encoding or _detected(source, declared))
        self.guessed = not encoding and self.encoding not in ("utf-8", declared)
        try:
            start = io.TextIOWrapper(io.BytesIO(source.head), self.encoding, errors="replace")
            self.sample = start.read(PIECE_CHARACTERS).lstrip("\ufeff")  # its start
        except UnicodeError as error:
            raise undecodable(self.location, self.encoding) from error
        has_nuls = "\0" in self.sample[:32] or self.sample.count("\0") > len(self.sample) // 20
        if has_nuls or _PICTURE.match(source.head):
            fault = FileError if source.suffix == ".txt" else NotATextError
            raise fault(self.location, "is not text; save it as plain text, or name its --encoding")

    @cached_property
    def sample_lines(self) -> list[str]:
        """The whole lines of `sample`, without their ends."""
        lines = self.sample.split("\n")
        return lines[:-1] if len(self.sample) >= PIECE_CHARACTERS - 1 and lines[1:] else lines

    def pieces(self) -> Iterator[str]:
        """Lines with their ends. One of more than PIECE_CHARACTERS comes in several pieces."""
        return chain.from_iterable(map(_lines_in, self.blocks()))

    def lines(self) -> Iterator[str]:
        """Whole lines with their ends."""
        return chain.from_iterable(map(_lines_in, self.blocks(are_whole=True)))

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """The whole lines that hold something, each with its number."""
        return ((at, line) for at, line in enumerate(self.lines(), 1) if not line.isspace())

    def matches(
        self, pattern: re.Pattern[str], shape: str, comments: tuple[str, ...] = ()
    ) -> Iterator[re.Match[str]]:
        """For a format whose lines all have one `shape`, but for those that start as `comments`."""
        for number, line in self.filled_lines():
            if match := pattern.fullmatch(line.strip()):
                yield match
            elif not line.startswith(comments):
                raise FileError(self.location, f"is not {shape}", number)

    def blocks(self, are_whole: bool = False) -> Iterator[str]:
        """Many pieces or whole lines at a time, since a step of Python for each would be slow."""
        is_small = len(self.source.head) < PIECE_CHARACTERS
        if is_small and "\ufffd" not in self.sample and "\0" not in self.sample:
            yield self.sample  # which is all of it, and sound
            return
        stream = io.TextIOWrapper(self.source.stream, self.encoding, _MARK_STRAYS)
        longest = MAX_LINE_CHARACTERS + 1 if are_whole else PIECE_CHARACTERS
        line, is_start = 1, True
        try:
            while block := stream.read(PIECE_CHARACTERS):
                if is_start:
                    block, is_start = block.lstrip("\ufeff"), False
                last = block.rfind("\n") + 1  # where the last line starts
                if last < len(block):
                    block += stream.readline(longest - (len(block) - last))
                if "\0" in block or not (block.isascii() or _is_unicode(block)):
                    raise _stray_byte(self.location, self.encoding, block, line)
                if are_whole and len(block) - last >= longest:
                    reason = f"is longer than {MAX_LINE_CHARACTERS:,} characters; split it"
                    raise FileError(self.location, reason, line + block.count("\n", 0, last))
                line += block.count("\n")
                yield block
        except UnicodeError as error:
            raise undecodable(self.location, self.encoding) from error


def _lines_in(block: str) -> list[str]:
    """The last may be huge, and so is kept out of the buffer, which takes four bytes a letter."""
    last = block.rfind("\n", 0, -1) + 1
    return [*io.StringIO(block[:last]), block[last:]] if block else []


def _detected(source: Source, declared: str) -> str:
    head, unasked = source.head, [declared, *_UNASKED]
    # The library would take UTF-8 with one stray byte for a code page, and garble all the rest.
    text = head.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if b"\0" not in head and 2 * text.count("\ufffd") <= beyond_ascii:
        return "utf-8"
    choices = [*unasked, *_TO_BE_NAMED]
    guesses = chardet.detect_all(
        head, ignore_threshold=True, max_bytes=HEAD_BYTES, include_encodings=choices
    )
    likeliest, least = guesses[0]["encoding"], guesses[0]["confidence"] - _AS_LIKELY
    if likeliest is None:  # it is no text, which reading it will show
        return "utf-8"
    for name in (guess["encoding"] for guess in guesses if guess["confidence"] >= least):
        if name and check_encoding(name) in unasked:
            return name
    if least < 0 or head.decode(likeliest, "replace") == head.decode("cp1252", "replace"):
        return "cp1252"
    reason = f"is not UTF-8, and may be {check_encoding(likeliest)}; name it with --encoding"
    raise FileError(source.location, reason)


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _stray_byte(location: str, encoding: str, block: str, line: int) -> FileError:
    stray = next(_STRAY.finditer(block))
    before = block[max(stray.start() - 20, 0) : stray.start()].rpartition("\n")[2]
    reason = (
        f"has the byte 0x{ord(stray[0]) & 0xFF:02X} {f'after {before!r}' if before else 'first'}, "
        f"which is not text in {encoding}; delete it, or name the file's --encoding"
    )
    return FileError(location, reason, line + block.count("\n", 0, stray.start()))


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


@cache
def check_encoding(encoding: str) -> str:
    """Python's own name for an encoding that the user named."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"--encoding {encoding!r} is not known; examples are utf-8, cp1251 and shift_jis."
        ) from error
    return codecs.lookup(encoding).name
