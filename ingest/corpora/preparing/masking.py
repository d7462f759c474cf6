"""Taking text out by writing over it, so that what was written can still be shown beside it."""

import re
from itertools import accumulate

from wordstab.ingest.corpora.chunks import TextChunk, as_line
from wordstab.ingest.corpora.formats.interface import Item, Passage, Words
from wordstab.ingest.corpora.tokenizer import FILLER


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def masked(chunk: TextChunk, text: str) -> TextChunk:
    """The chunk with `text` in place of its own, which is as long.

    Where a line end has become FILLER, the passages on its two sides become one.
    """
    lines = list(map(as_line, chunk.items))
    items: list[Item] = []
    start, written = 0, ""
    for item, line, end in zip(chunk.items, lines, accumulate(map(len, lines)), strict=True):
        if isinstance(item, Words):
            items.append(item if text[start:end] == line else _masked_words(item, text[start:end]))
        else:
            written += (item.written or line).ljust(len(line), "\n")
            if text[end - 1] == FILLER and end < len(text):
                continue
            new = text[start:end]
            items.append(Passage(new, item.is_one_sentence, None if new == written else written))
        start, written = end, ""
    return chunk._replace(items=items)


def _masked_words(words: Words, text: str) -> Words:
    ends = accumulate(len(form) + 1 for form in words.forms)
    forms = [
        text[end - len(old) - 1 : end].strip() for old, end in zip(words.forms, ends, strict=True)
    ]
    lemmas = words.lemmas and [
        form and each for form, each in zip(forms, words.lemmas, strict=True)
    ]
    return words._replace(forms=forms, lemmas=lemmas)
