"""A digest inside a chart's file, by which wordstab knows a chart that nobody has edited."""

import hashlib
import zlib

# The seal stands before the last of these, where it moves nothing that the file points to.
_LANDMARKS = {"svg": b"<svg ", "pdf": b"startxref", "png": b"\0\0\0\0IEND"}


def sealed(content: bytes, format: str) -> bytes:
    head, landmark, tail = content.rpartition(_LANDMARKS[format])
    return head + _seal(content, format) + landmark + tail


def is_sealed(content: bytes, format: str) -> bool:
    head, landmark, tail = content.rpartition(_LANDMARKS[format])
    unsealed = head[: -len(_seal(b"", format))] + landmark + tail
    return sealed(unsealed, format) == content


def _seal(content: bytes, format: str) -> bytes:
    """A comment, or in PNG a chunk of text."""
    text = b"wordstab " + hashlib.sha256(content).hexdigest().encode()
    if format == "svg":
        return b"<!-- " + text + b" -->\n"
    if format == "pdf":
        return b"% " + text + b"\n"
    data = b"Comment\0" + text
    return len(data).to_bytes(4) + b"tEXt" + data + zlib.crc32(b"tEXt" + data).to_bytes(4)
