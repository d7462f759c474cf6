"""The ids of rows that have none of their own, from a second file or from the caller."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from wordstab.ingest.files.decoding import open_text
from wordstab.ingest.files.json_records import json_values
from wordstab.ingest.files.sheets import is_sheet
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError, Source, without_compression
from wordstab.ingest.files.tables import read_table
from wordstab.ingest.vectors.columns import Kinds, is_id_name, labels_of
from wordstab.ingest.vectors.formats import npy
from wordstab.ingest.vectors.formats.delimited import as_column, kinds_of
from wordstab.ingest.vectors.formats.files import as_words, load_pickle
from wordstab.ingest.vectors.misreading import are_row_numbers
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Labels
from wordstab.showing.messages import log

_LISTS = [
    name + suffix for name in ("ids", "words", "vocab") for suffix in ("", ".txt", ".json", ".npy")
]
_OTHER_LISTS = [
    *(name + suffix for name in ("ids", "words", "vocab") for suffix in (".pkl", ".tsv", ".csv")),
    *("metadata.tsv", "meta.tsv", "labels.tsv"),
]
# What a matrix's name has after the part that it shares with its ids, as in 1900-w.npy.
_MATRIX_ENDING = re.compile(r"[-_.](w|vectors|vecs|embeddings|tensors?)$")
_COUNTED = re.compile(r"(.*\S)[ \t]+(-?\d+(?:\.\d+)?)")
_NUMBERED = re.compile(r"(\d+)[ \t]+(.+)")


def labels_for(location: str, path: Path | None, rows: int, options: VectorOptions) -> Labels:
    """`path` is the matrix's file, if it has one."""
    flag, ids = options.flag("ids"), options.ids
    if ids is None and path:
        ids = _beside(path, options)
    if ids is None and options.are_queries:
        return Labels([str(row) for row in range(1, rows + 1)])
    if ids is None:
        file = f"in {_stem(path)}.ids.txt or in a file named with {flag}" if path else "with ids="
        reason = (
            f"has no words, and no column of ids; list them in the order of its rows, {file}, "
            f"or name their column with {options.flag('id-column')}"
        )
        raise FileError(location, reason)
    if isinstance(ids, Path):
        with open_source(ids) as source:
            labels, place = _read(source, rows, options), source.location
    else:
        labels, place = Labels(_listed(flag, ids, options)), flag
    if len(labels.words) != rows:
        reason = (
            f"expected {rows:,} ids, one for each row of {location}, and found "
            f"{len(labels.words):,}; give {flag} a file with one id a line"
        )
        raise FileError(place, reason)
    if options.ids is None:
        log.info("%s: the ids are those of %s.", location, ids)
    return labels


def read_labelled_table(source: Source, rows: int | None, options: VectorOptions) -> Labels:
    """A table of ids and other columns. It has a header unless it has just so many `rows`."""
    location = source.location
    table = read_table(open_text(source, options.encoding), length=rows)
    names, body = table.columns, list(table.rows)
    if not body:
        raise FileError(location, "lists no ids")
    kinds: Kinds = kinds_of(names, body[:50]) if len(names) > 1 else {names[0]: "text"}
    cells = dict(zip(names, zip(*(row.cells for row in body), strict=True), strict=True))
    options = options if len(names) > 1 else replace(options, id_column=names[0])
    labels = labels_of(location, kinds, lambda name: as_column(cells[name]), options)
    if labels is None:
        raise FileError(location, f"has no column of ids; name it with {options.flag('id-column')}")
    return labels


def _stem(path: Path) -> str:
    return path.name.rpartition(".npy")[0] or Path(without_compression(path.name)).stem


def _beside(path: Path, options: VectorOptions) -> Path | None:
    stem = _stem(path)
    stems = {stem, _MATRIX_ENDING.sub("", stem)}
    own = [stem + joint + name for joint in "._" for name in _LISTS] + [f"{stem}.txt"]
    related = [s + joint + name for s in stems for joint in "._-" for name in _LISTS + _OTHER_LISTS]
    # A list under a general name belongs to the catalogue, and not to the queries beside it.
    for names in (own, related) if options.are_queries else (own, related, _LISTS, _OTHER_LISTS):
        found = [name for name in names if name != path.name and path.with_name(name).is_file()]
        if len(found) > 1:
            reason = f"its ids may be in {' or '.join(found)}; choose with {options.flag('ids')}"
            raise FileError(str(path), reason)
        if found:
            return path.with_name(found[0])
    return None


def _read(source: Source, rows: int, options: VectorOptions) -> Labels:
    location = source.location
    if source.suffix == ".npy":
        array = npy.open_array(source, options)
        if len(array.shape) != 1 or array.dtype.kind not in "USiuO":
            raise FileError(location, f"expected a list of strings or integers, found {array}")
        return Labels(as_words(location, array.load(), options.encoding))
    if source.suffix == ".json":
        listed = next(json_values(open_text(source, options.encoding)), None)
        return Labels(_listed(location, listed, options))
    if source.suffix in (".pkl", ".pickle") or re.match(rb"\x80[\x02-\x05]", source.head):
        return Labels(_listed(location, load_pickle(source, options, "bytes"), options))
    has_tabs = re.search(rb"\S\t+\S", source.head.replace(b"\0", b"").partition(b"\n")[0])
    if source.suffix == ".csv" or is_sheet(source) or (source.suffix == ".tsv" and has_tabs):
        return read_labelled_table(source, rows, options)
    # A space before an id is kept, since it marks the start of a word in some vocabularies.
    lines = [line.rstrip(" \t\n") for line in open_text(source, options.encoding).lines()]
    if len(lines) != rows:
        lines = [line for line in lines if line.strip(" \t")]
    if len(lines) == rows + 1 and is_id_name(lines[0].split()[0]):
        log.info("%s: took its first line, %r, for a heading.", location, lines.pop(0)[:40])
    return Labels(_without_numbers(location, lines))


def _listed(location: str, ids: Any, options: VectorOptions) -> list[str]:
    """A list, a map between ids and rows in either direction, or a tokenizer's vocabulary."""
    if isinstance(ids, Mapping) and isinstance(model := ids.get("model"), Mapping):
        added = {each["content"]: each["id"] for each in ids.get("added_tokens", ())}
        ids = {**vocab, **added} if isinstance(vocab := model.get("vocab"), Mapping) else None
    if isinstance(ids, Mapping):
        all_rows = set(map(str, range(len(ids))))
        if {str(row) for row in ids.values() if not isinstance(row, str)} == all_rows:
            ids = sorted(ids, key=ids.__getitem__)
        elif set(map(str, ids)) == all_rows:
            ids = [ids[row] for row in sorted(ids, key=int)]
    is_list = hasattr(ids, "__len__") and not isinstance(ids, Mapping | str | bytes)
    if not is_list or any(isinstance(each, list | dict) for each in ids):
        raise FileError(location, "expected a list of ids, or a map from id to row, from 0")
    return as_words(location, ids, options.encoding)


def _without_numbers(location: str, lines: list[str]) -> list[str]:
    """The words of a vocabulary that gives each a count, a score or the number of its row."""
    numbered = _split_all(_NUMBERED, lines)
    if numbered and are_row_numbers([number for number, _ in numbered]):
        words, found = [word for _, word in numbered], "start with the number of their row"
    elif counted := _split_all(_COUNTED, lines):
        words, found = [word for word, _ in counted], "end in a number, such as a count"
        numbers = [float(number) for _, number in counted]
        is_falling = all(a >= b for a, b in pairwise(numbers)) and min(numbers) != 0
        if not is_falling and sorted(numbers) in ([*range(n, len(lines) + n)] for n in (0, 1)):
            words = [word for _, word in sorted(zip(numbers, words, strict=True))]
            found = "end in the number of their row"
    else:
        return lines
    if len(set(words)) < len(set(lines)):  # item 1, item 2
        return lines
    log.warning(
        "%s: all lines %s, as %r does, and it was left out; if the numbers belong to the ids, "
        "give them as a JSON list.",
        *(location, found, lines[0][:40]),
    )
    return words


def _split_all(pattern: re.Pattern[str], lines: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [(match[1], match[2]) for match in map(pattern.fullmatch, lines) if match]
    return pairs if len(pairs) == len(lines) else []
