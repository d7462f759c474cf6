"""A set of words as one argument."""

import os
import re
from pathlib import Path

from wordstab.errors import InputError
from wordstab.values.word_lists import Words


def word_set(argument: str, encoding: str | None) -> Words:
    """The lines of the file of that name, or else the argument: a list with commas."""
    if not os.path.isfile(argument):  # noqa: PTH113  (a long list is no error here)
        if re.fullmatch(r"[^,]+\.(txt|csv|tsv|xlsx?|lst|list)", argument):
            raise InputError(f"{argument}: no such file. If it is a word, put a comma after it.")
        return argument
    from wordstab.ingest.files.word_list import read_word_list

    return read_word_list(Path(argument), encoding)
