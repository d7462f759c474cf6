"""Subtitles: SubRip, WebVTT, YouTube's SBV, and SubStation Alpha."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events
from wordstab.ingest.corpora.formats.paragraphs import Paragraph
from wordstab.ingest.corpora.formats.plain import ends_with_stop
from wordstab.ingest.files.streams import FileError

MAX_CUE_LINES = 1000

# With fractions of a second, or else with hours, so that "9:30 -> 10:30" stays among the words.
_TIME = r"(?:(?:\d+:)?\d+:\d+[.,]\d+|\d+:\d+:\d+(?::\d+)?)"
TIMING = re.compile(
    rf"\s*{_TIME}\s*(?:-->\s*{_TIME}|->\s*{_TIME}\s*$)|{_TIME},{_TIME}\s*$|\d+:\d+ --> \d+:\d+\s*$"
)
_DIALOGUE = re.compile(r"Dialogue:(?:[^,]*,){9}")
_STYLING = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{[^{}]*\}")
_SSA_SPACE = re.compile(r"\\[Nnh]")
# Automatic captions have no punctuation, so their sentences end at the first cue past this.
_UNPUNCTUATED_CHARACTERS = 300


def read_subtitles(file: CorpusFile) -> Events:
    # Automatic captions scroll: a cue starts with the line that ended the one before.
    sample = list(_cues(file.first_lines, file.location))
    scrolls = 3 * sum(a[-1] == b[0] for a, b in pairwise(sample)) >= len(sample)
    scrolls = scrolls and any(len(cue) > 1 for cue in sample)
    paragraph = Paragraph(file.tokenizer)
    last_line, size = "", 0
    for cue in _cues(file.text.lines(), file.location):
        for line in cue[scrolls and cue[0] == last_line :]:
            yield from paragraph.add(f"{line}\n")
            last_line, size = line, size + len(line)
        trails_off = last_line.endswith(("...", "…"))
        if (ends_with_stop(last_line) and not trails_off) or size > _UNPUNCTUATED_CHARACTERS:
            yield from paragraph.end()
            size = 0
    yield from paragraph.end()


def _cues(lines: Iterable[str], location: str) -> Iterator[list[str]]:
    """The lines of each cue that has any, without styling."""
    for cue in _raw_cues(lines, location):
        if spoken := [words for line in cue if (words := _STYLING.sub("", line).strip())]:
            yield spoken


def _raw_cues(lines: Iterable[str], location: str) -> Iterator[list[str]]:
    cue: list[str] | None = None
    for number, line in enumerate(chain(lines, ["", "00:00.0 --> 00:00.0"]), 1):
        if dialogue := _DIALOGUE.match(line):
            yield [_SSA_SPACE.sub(" ", line[dialogue.end() :])]
        elif TIMING.match(line):
            if cue:
                # The next cue's number or name comes before its times.
                is_named = cue[-1].isdecimal() or cue[-2:-1] == [""] != cue[-1:]
                yield cue[: len(cue) - is_named]
            cue = []
        elif cue and not cue[-1] and re.match(r"(NOTE|STYLE|REGION)(\s|$)", line):
            yield cue
            cue = None
        elif cue is not None and (line.strip() or cue[-1:] != [""]):
            cue.append(line.strip())
            if len(cue) > MAX_CUE_LINES:
                reason = f"is in a cue of over {MAX_CUE_LINES:,} lines; name another --format"
                raise FileError(location, reason, number)
