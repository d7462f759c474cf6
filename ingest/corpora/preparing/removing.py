"""Taking out what is not text: a user's patterns, addresses, and Project Gutenberg's wrapper."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from wordstab.errors import InputError
from wordstab.ingest.corpora.chunks import TextChunk, text_of
from wordstab.ingest.corpora.formats.paragraphs import UNSPACED
from wordstab.ingest.corpora.preparing.masking import blank, masked
from wordstab.showing.messages import counted, flag_with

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
_LONGEST_HEADER = 30_000

log = logging.getLogger(__name__)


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
    counts: Counter[re.Pattern[str]] = Counter()
    yield from _without(chunks, patterns, counts)
    for pattern in patterns:
        flag = flag_with("--strip", pattern.pattern)
        if counts[pattern]:
            log.info("%s removed text in %s.", flag, counted(counts[pattern], "place"))
        else:
            log.warning("%s matches nothing.", flag)


def without_urls(chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    counts: Counter[re.Pattern[str]] = Counter()
    yield from _without(chunks, [URL], counts)
    log.info("Dropped %s; --keep-urls keeps them.", counted(counts[URL], "web or mail link"))


def without_gutenberg(chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    """A book lies between a mark of its start and one of its end. A document may hold several."""
    is_outside = False
    for chunk in chunks:
        text = text_of(chunk)
        is_outside = is_outside and not chunk.is_first
        kept, done = [], 0
        for mark in GUTENBERG_MARK.finditer(text):
            is_header = mark["start"] and chunk.is_first and mark.start() < _LONGEST_HEADER
            before = text[done : mark.start()]
            kept += [blank(before) if is_outside or is_header else before, blank(mark[0])]
            done, is_outside = mark.end(), not mark["start"]
        kept.append(blank(text[done:]) if is_outside else text[done:])
        yield masked(chunk, "".join(kept)) if done or is_outside else chunk


def _without(
    chunks: Iterable[TextChunk],
    patterns: Sequence[re.Pattern[str]],
    counts: Counter[re.Pattern[str]],
) -> Iterator[TextChunk]:
    def remove(match: re.Match[str]) -> str:
        counts[match.re] += bool(match[0])
        return blank(match[0])

    for chunk in chunks:
        text = old = text_of(chunk)
        for pattern in patterns:
            text = pattern.sub(remove, text)
        yield chunk if text == old else masked(chunk, text)
