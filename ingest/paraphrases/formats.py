"""The formats that paraphrases come in."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from wordstab.ingest.benchmarks.grids import Columns, Grid, read_grid, tab_rows
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.json_records import json_values
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import parse_number, plain_integer
from wordstab.showing.messages import log

MAX_PHRASE_WORDS = 1000

Links = list[tuple[int, int]]

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_PLACEHOLDER = re.compile(r"\[\S+,\d\]")  # "[NP,1] of [NN,2]"
_PPDB_SCORE = re.compile(r"(?:^| )PPDB2\.0Score=(\S+)")
_MULTIMWA = re.compile(r"[^\t\n]*(\t[^\t\n]*\tN/A){2}\t")
_LINK = re.compile(r"([0-9]{1,6})-([0-9]{1,6})")
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Pair(NamedTuple):
    phrase_a: str
    phrase_b: str
    rating: float | None = None
    ppdb_score: float | None = None
    is_paraphrase: bool | None = None
    links: Links | None = None
    possible_links: Links | None = None


def read_pairs(text: Text, columns: Columns) -> Iterator[Pair]:
    if any(line.count("|||") >= 3 for line in text.sample_lines[:20]):
        return _ppdb_rules(text)
    if re.match(r"\s*\[\s*\{", text.sample):
        return _jacana_json(text)
    if _MULTIMWA.match(text.sample.lstrip()):
        return _multimwa(text)
    grid = read_grid(text, columns)
    first = grid.rows[0].cells
    if len(first) == 5 and re.fullmatch(r"\[\S+\]", first[1]) and columns == Columns():
        columns = Columns(("column3", "column4"), "column1")  # PPDB's human ratings
    return _table(grid, columns)


def _ppdb_rules(text: Text) -> Iterator[Pair]:
    templates = 0
    for number, line in text.filled_lines():
        fields = [field.strip() for field in re.split(r"(?<= )\|\|\|(?=\s|$)", line)]
        if len(fields) not in (5, 6):
            reason = f"has {len(fields)} fields between ||| marks, where PPDB has 6"
            raise FileError(text.location, reason, number)
        if _PLACEHOLDER.search(f"{fields[1]} {fields[2]}"):
            templates += 1
            continue
        score = _PPDB_SCORE.search(fields[3])
        pair = _pair(text.location, number, fields[1], fields[2], fields[4])
        yield pair._replace(ppdb_score=parse_number(score[1]) if score else None)
    if templates:
        log.info("%s: left out %d rules with a placeholder.", text.location, templates)


def _jacana_json(text: Text) -> Iterator[Pair]:
    for number, record in enumerate(next(json_values(text), []), 1):
        place = f"{text.location}, pair {number}"
        given = record if isinstance(record, dict) else {}
        fields = [given.get("source"), given.get("target")]
        fields += [given.get("sureAlign") or "", given.get("possibleAlign") or ""]
        if not all(isinstance(field, str) for field in fields):
            raise FileError(place, "needs source and target, and any sureAlign, as strings")
        yield _pair(place, None, *map(str, fields))


def _multimwa(text: Text) -> Iterator[Pair]:
    for line, cells in tab_rows(text, 8):
        yield _pair(text.location, line, cells[1], cells[3], *cells[7:9])


def _table(grid: Grid, columns: Columns) -> Iterator[Pair]:
    sides = grid.sides(columns)
    label = grid.find("is_paraphrase", "quality")
    if columns.label:
        label = grid.require(columns.label, flag="--label-column")
    score = grid.score(columns, sides) if label is None or columns.score else None
    links = grid.find("links", "alignment")
    for row in grid.filled_rows(*sides):
        texts = [row.cells[side] for side in sides]
        pair = _pair(grid.location, row.line, *texts, "" if links is None else row.cells[links])
        if score is not None:
            pair = pair._replace(rating=grid.number(row, score))
        if label is not None:
            if (truth := _TRUTHS.get(plain_integer(row.cells[label]).lower())) is None:
                reason = f"{grid.columns[label]} is {row.cells[label][:40]!r}, not 1 or 0"
                raise grid.fault(reason, row.line)
            pair = pair._replace(is_paraphrase=truth)
        yield pair


def _words(phrase: str) -> list[str]:
    valid = normalize("NFC", phrase.encode(errors="replace").decode())  # JSON allows surrogates
    return [_BRACKETS.get(word.lower(), word) for word in valid.split()]


def _pair(location: str, line: int | None, *fields: str) -> Pair:
    """From two phrases, their sure links and any possible links."""
    first, second = map(_words, fields[:2])
    if not (0 < len(first) <= MAX_PHRASE_WORDS and 0 < len(second) <= MAX_PHRASE_WORDS):
        raise FileError(location, f"needs two phrases of 1 to {MAX_PHRASE_WORDS:,} words", line)

    def links(field: str) -> Links | None:
        found = set()
        for written in field.split():
            link = _LINK.fullmatch(written)
            if not link or int(link[1]) >= len(first) or int(link[2]) >= len(second):
                reason = (
                    f"the link {written[:20]!r} does not fit phrases of {len(first)} and "
                    f"{len(second)} words; write it as i-j, counting from 0"
                )
                raise FileError(location, reason, line)
            found.add((int(link[1]), int(link[2])))
        return sorted(found) or None

    sure, possible = links(fields[2]), links(" ".join(fields[3:]))
    return Pair(" ".join(first), " ".join(second), links=sure, possible_links=possible)
