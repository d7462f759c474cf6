"""A file of words."""

from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.decoding import open_text
from wordstab.ingest.sources import open_source


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """A word a line. An id may hold anything but a line end, so no other mark divides them."""
    with open_source(path) as source:
        lines = [line.strip(" \t\n") for line in open_text(source, encoding).lines()]
    words = [line for line in lines if line]
    if not words:
        raise InputError(f"{path} is empty; give one word a line.")
    return words
