"""Taking out what is not text: a user's patterns, addresses, notes and Gutenberg's wrapper.

It is written over, so that what was written can still be shown beside it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from wordstab.errors import InputError
from wordstab.ingest.corpora.chunks import TextChunk, as_line, characters_of, text_of
from wordstab.ingest.corpora.formats.interface import BETWEEN_CELLS, Item, Passage, Words, joined
from wordstab.ingest.corpora.formats.paragraphs import UNSPACED
from wordstab.ingest.corpora.tokenizer import FILLER
from wordstab.showing.messages import counted, flag_with, log

_IN_PATH = rf"[^\s<>\"“”«»{UNSPACED}]"
_HOST = r"(?:[A-Za-z0-9-]{1,63}\.){1,8}"
URL = re.compile(
    rf"(?:(?:[Hh]ttps?|HTTPS?|ftp)://|(?<![\w.@/-])(?:www\.|{_HOST}(?:com|org|net|edu|gov|info"
    rf"|co|io|ly|be|me|gl|tv|uk|de|fr|eu|nl|ru|ca|au)/(?=\w))){_IN_PATH}+(?<![.,;:!?)\]'’…])"
    rf"|(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]{{1,64}}@{_HOST}[A-Za-z]{{2,24}}\b"
)
GUTENBERG_MARK = re.compile(
    r"^\W{0,10}(?:(?P<start>START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*+|.*)"
    r"|END\W+THE SMALL PRINT.*)|END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG)",
    re.MULTILINE | re.IGNORECASE,
)
# Other brackets may hold words that an editor, a translator or the author supplied.
_HEARD = "applau[sd]|aplaus|laughter|inaudible|crosstalk|beifall|heiterkeit|rires|risas|hear, hear"
_IN_BRACKETS = r"laugh|music|músic|musi[kq]|cheer|noise|sighs?\b|citation needed|illustration"
NOTE = re.compile(
    rf"\[ ?(?:\w+ ){{0,2}}(?i:{_HEARD}|{_IN_BRACKETS})[^][]{{0,80}}\]"
    rf"|\((?:\w+ ){{0,2}}(?i:{_HEARD})[^()]{{0,160}}\)"
)
_LONGEST_HEADER = 30_000
_MOST_HELD = 50_000_000  # characters


def compile_patterns(typed: Sequence[str]) -> list[re.Pattern[str]]:
    patterns = []
    for each in typed:
        if re.fullmatch(r"\[[^\W\d_][^\W\d_ ]{2,}( \w+)*\.?\]", each):
            escaped = flag_with("--strip", f"\\[{each[1:-1]}\\]")
            raise InputError(
                f"--strip {each!r} would remove each of those letters; write {escaped}."
            )
        try:
            patterns.append(re.compile(each, re.MULTILINE))
        except (re.error, OverflowError, RecursionError) as error:
            raise InputError(
                f"--strip {each!r} is not a regular expression ({error}); "
                "write \\ before a bracket or other mark that is meant as it stands."
            ) from error
    return patterns


def without_patterns(
    chunks: Iterable[TextChunk], patterns: Sequence[re.Pattern[str]]
) -> Iterator[TextChunk]:
    """A pattern sees a document whole. Of a huge one it sees long stretches, which overlap."""
    counts: Counter[re.Pattern[str]] = Counter()
    held: list[TextChunk] = []
    size = 0
    for chunk in chunks:
        if chunk.is_first or size > _MOST_HELD:
            held = _without(held, patterns, counts)
            done = len(held) if chunk.is_first else len(held) // 2
            yield from held[:done]
            held, size = held[done:], sum(map(characters_of, held[done:]))
        held.append(chunk)
        size += characters_of(chunk)
    yield from _without(held, patterns, counts)
    for pattern in patterns:
        flag = flag_with("--strip", pattern.pattern)
        if counts[pattern]:
            log.info("%s removed text in %s.", flag, counted(counts[pattern], "place"))
        else:
            log.warning("%s matches nothing.", flag)


def without_all(
    chunks: Iterable[TextChunk], pattern: re.Pattern[str], noun: str, undoing_flag: str
) -> Iterator[TextChunk]:
    counts: Counter[re.Pattern[str]] = Counter()
    for chunk in chunks:
        yield from _without([chunk], [pattern], counts)
    log.info("Dropped %s; %s keeps them.", counted(counts[pattern], noun), undoing_flag)


def without_gutenberg(chunks: Iterable[TextChunk], books: set[str]) -> Iterator[TextChunk]:
    """A book lies between a mark of its start and one of its end. `books` gets their documents."""
    is_outside = False
    for chunk in chunks:
        text = text_of(chunk)
        is_outside = is_outside and not chunk.is_first
        kept, done = [], 0
        has_clue = any(clue in text for clue in ("GUTENBERG", "Gutenberg", "SMALL PRINT"))
        for mark in GUTENBERG_MARK.finditer(text) if has_clue else ():
            is_header = mark["start"] and chunk.is_first and mark.start() < _LONGEST_HEADER
            before = text[done : mark.start()]
            kept += [blank(before) if is_outside or is_header else before, blank(mark[0])]
            done, is_outside = mark.end(), not mark["start"]
            books.add(chunk.start.name)
        kept.append(blank(text[done:]) if is_outside else text[done:])
        yield masked(chunk, "".join(kept)) if done or is_outside else chunk
    if books:
        where = counted(len(books), "document")
        log.info("Dropped Project Gutenberg's licence from %s; --keep-gutenberg keeps it.", where)


def _without(
    chunks: list[TextChunk],
    patterns: Sequence[re.Pattern[str]],
    counts: Counter[re.Pattern[str]],
) -> list[TextChunk]:
    def remove(match: re.Match[str]) -> str:
        counts[match.re] += bool(match[0])
        return blank(match[0])

    texts = list(map(text_of, chunks))
    whole = "".join(texts)
    for pattern in patterns:
        whole = pattern.sub(remove, whole)
    ends = accumulate(map(len, texts))
    return [
        chunk
        if whole.startswith(old, end - len(old))
        else masked(chunk, whole[end - len(old) : end])
        for chunk, old, end in zip(chunks, texts, ends, strict=True)
    ]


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
    starts = accumulate((len(form) + 1 for form in words.forms.split(BETWEEN_CELLS)), initial=0)
    forms = [text[start:end].strip() for start, end in pairwise(starts)]
    lemmas = words.lemmas
    if lemmas is not None:
        pairs = zip(forms, lemmas.split(BETWEEN_CELLS), strict=True)
        lemmas = joined([form and lemma for form, lemma in pairs])
    return words._replace(forms=joined(forms), lemmas=lemmas)
