"""Bytes, matrices and pickles from a vector file, and words from bytes."""

import codecs
import pickle
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from wordstab.ingest.files.fields import cell_of
from wordstab.ingest.files.streams import HEAD_BYTES, FileError, Source, unreadable
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.showing.messages import counted_few, log

_CHUNK_BYTES = 1 << 24
_FIRST_LINES = 20


def read_exactly(source: Source, size: int) -> bytearray:
    """Memory grows with what the file holds, not with what its header promises."""
    data = bytearray()
    while len(data) < size:
        if not (chunk := source.stream.read(min(size - len(data), _CHUNK_BYTES))):
            raise unreadable(source.location, f"expected {size:,} more bytes, found {len(data):,}")
        data += chunk
    return data


def first_lines(source: Source, encoding: str | None) -> list[str]:
    """Those that hold something, decoded well enough to tell their layout."""
    is_utf16 = source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = source.head.decode(encoding or ("utf-16" if is_utf16 else "utf-8"), "replace")
    lines = head.removeprefix("\ufeff").split("\n" if "\n" in head else "\r", _FIRST_LINES)
    if len(lines) > _FIRST_LINES or (len(source.head) == HEAD_BYTES and len(lines) > 1):
        del lines[-1]
    return [line.rstrip() for line in lines if line.strip()]


def as_words(location: str, ids: Collection[Any], encoding: str | None = None) -> list[str]:
    """Ids of any type as text, so that 7, 7.0 and "7" are one id. A gap is no word."""
    if isinstance(ids, set | frozenset):
        raise FileError(location, "has a set for ids, which has no order; give a list")
    for method in ("to_pylist", "tolist"):
        ids = getattr(ids, method)() if hasattr(ids, method) else ids
    if (types := set(map(type, ids))) == {int}:
        return list(map(str, ids))
    if any(issubclass(each, bytes) for each in types):
        raw = [each if isinstance(each, bytes) else _word(each).encode() for each in ids]
        return decode_words(location, raw, encoding)
    return list(map(_word, ids))


def _word(value: Any) -> str:
    text = cell_of(value) if value is None or isinstance(value, float) else str(value)
    # JSON may hold half an emoji.
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def decode_words(location: str, raw: Sequence[bytes], encoding: str | None = None) -> list[str]:
    """word2vec cuts long words inside a character. Escapes keep such words distinct."""
    encoding = encoding or "utf-8"
    words, broken = [], []
    for word in raw:
        try:
            words.append(word.decode(encoding))
        except UnicodeDecodeError:
            words.append(word.decode(encoding, "backslashreplace"))
            broken.append(words[-1])
    if broken:
        log.warning(
            "%s: kept words that are not valid %s, with bytes as escapes (%s); "
            "if the file has another encoding, name it, as in --encoding cp1252.",
            *(location, encoding, counted_few(broken)),
        )
    return words


def load_pickle(source: Source, options: VectorOptions, encoding: str = "latin1") -> Any:
    """`encoding` is for the strings of Python 2. NumPy's arrays need latin1."""
    if not options.allow_pickle:
        reason = (
            "is a pickle, as gensim's models are, and pickles run code when they are loaded; "
            "if you trust its source, add --allow-pickle"
        )
        raise FileError(source.location, reason)
    try:
        if b"gensim." not in source.head[:100]:
            return pickle.load(source.stream, encoding=encoding)
        from gensim.utils import SaveLoad

        # By its name, since its large arrays are in files beside it.
        return SaveLoad.load(str(Path(source.location).absolute()))
    except FileNotFoundError as error:
        reason = "not found; keep a model and its .npy files in one folder"
        raise FileError(str(error.filename), reason) from error
    except Exception as error:  # unpickling can raise anything
        reason = (
            f"is not a model or other pickle that can be loaded ({error!r:.200}); "
            "export it with save_word2vec_format"
        )
        raise FileError(source.location, reason) from error
