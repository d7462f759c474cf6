"""The groups of items, or of queries, that each must pass: all of them, lists, and slices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wordstab.arrays import Ids
from wordstab.errors import InputError, did_you_mean
from wordstab.ingest.files.fields import cell_of
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.tables import parse_number
from wordstab.ingest.vectors.columns import is_id_name
from wordstab.ingest.vectors.ids import read_labelled_table
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Labels
from wordstab.showing.messages import log, named
from wordstab.values.word_lists import Words, as_typed, look_up
from wordstab.workflows.check.criteria import EVERY_SLICE, Criteria
from wordstab.workflows.check.pairing import Pairing

LISTS = "--words"
NO_VALUE = "(none)"
MAX_SLICES = 1000
_MAX_PLAIN_NUMBERS = 20  # a column with more distinct numbers is cut into bands


@dataclass(frozen=True)
class Group:
    slice_by: str | None  # None for the whole
    name: str | None
    rows: Ids  # of A
    unknown: Sequence[str]  # listed ids that A lacks
    min_overlap: float
    min_coverage: float
    span: tuple[float, float] | None = None  # of a band's values

    @property
    def size(self) -> int:
        return len(self.rows) + len(self.unknown)

    def shared(self, pairing: Pairing) -> Ids:
        places = pairing.a.places[self.rows]
        return np.sort(places[places >= 0])

    def members(self, pairing: Pairing) -> Ids:
        """The shared ids, with one for each set of copies."""
        shared = self.shared(pairing)
        return np.sort(shared[np.unique(pairing.firsts[shared], return_index=True)[1]])

    def missing(self, pairing: Pairing) -> list[str]:
        gone = self.rows[pairing.a.places[self.rows] < 0]
        return [*(pairing.a.side.words[row] for row in gone), *self.unknown]


def whole(pairing: Pairing, criteria: Criteria) -> Group:
    rows = np.arange(len(pairing.a.side.words), dtype=np.int32)
    return Group(None, None, rows, (), criteria.min_overlap, criteria.min_coverage)


def read_metadata(path: Path, key: str | None, criteria: Criteria, encoding: str | None) -> Labels:
    if not criteria.slice_by:
        raise InputError("--metadata holds the columns for --slice-by; give that too.")
    options = VectorOptions(
        id_column=key, other_columns=criteria.slice_by, encoding=encoding, role="metadata"
    )
    with open_source(path) as source:
        return read_labelled_table(source, None, options)


def groups_of(
    pairing: Pairing, lists: Mapping[str, Words], metadata: Labels | None, criteria: Criteria
) -> list[Group]:
    """The whole comes first. Lists confine it, and its slices, to their ids."""
    main = whole(pairing, criteria)
    parts = _listed(pairing, lists, main) if lists else []
    if parts:
        rows = np.unique(np.concatenate([each.rows for each in parts]))
        unknown = dict.fromkeys(word for each in parts for word in each.unknown)
        main = replace(main, rows=rows, unknown=list(unknown))
    parts = parts if len(parts) > 1 else []
    for column in criteria.slice_by:
        rows, values = _column(pairing, metadata, column, main.rows)
        for name, places, span in _slices(column, values, criteria.bands):
            parts.append(
                replace(main, slice_by=column, name=name, rows=rows[places], unknown=(), span=span)
            )
    return [main, *_with_thresholds(parts, criteria)]


def _listed(pairing: Pairing, lists: Mapping[str, Words], main: Group) -> list[Group]:
    side = pairing.a.side
    row_of = dict(zip(side.words, range(len(side.words)), strict=True))
    groups = []
    for name, words in lists.items():
        typed = as_typed(words)
        if len(typed) > 1 and is_id_name(typed[0]) and typed[0] not in row_of:
            del typed[0]  # a heading
        found, absent = look_up(typed, row_of)
        if not found:
            raise InputError(
                f"{side.name} has none of the words of --words ({named(absent)}); "
                "give them with commas between, or a file with one a line."
            )
        if absent:
            log.warning("Counted as missing, since %s lacks them: %s.", side.name, named(absent))
        rows = np.sort(np.array([row_of[word] for word in found], np.int32))
        groups.append(replace(main, slice_by=LISTS, name=name, rows=rows, unknown=absent))
    return groups


def _column(
    pairing: Pairing, metadata: Labels | None, column: str, rows: Ids
) -> tuple[Ids, list[Any]]:
    """Those of A's rows that the column speaks of, and its value for each."""
    a, b = pairing.a, pairing.b
    if metadata and column in metadata.columns:
        values = dict(zip(metadata.words[::-1], metadata.columns[column][::-1], strict=True))
        if not any(a.side.words[row] in values for row in rows):
            raise InputError(
                f"--metadata has none of the ids of {a.side.name} in its column "
                f"{metadata.id_column!r}; name the right one with --metadata-key."
            )
        return rows, [values.get(a.side.words[row]) for row in rows]
    if column in a.side.columns:
        return rows, [a.side.columns[column][row] for row in rows]
    if column in b.side.columns:
        rows = rows[a.places[rows] >= 0]
        return rows, [b.side.columns[column][row] for row in b.rows[a.places[rows]]]
    names = [*(metadata.column_names if metadata else ()), *a.side.column_names]
    raise InputError(
        f"{a.side.name} has no column {column!r} to slice by; name one of its own, or give a table "
        f"that has it with --metadata.{did_you_mean(column, names)}"
    )


def _slices(
    column: str, values: list[Any], bands: int
) -> list[tuple[str, Ids, tuple[float, float] | None]]:
    texts = [_as_text(value) for value in values]
    number_of = {text: parse_number(text) for text in set(texts) - {NO_VALUE}}
    are_numbers = None not in number_of.values()
    spans = {}
    if bands and are_numbers and len(number_of) > _MAX_PLAIN_NUMBERS and not is_id_name(column):
        numbers = np.array([number_of[text] for text in texts if text != NO_VALUE], np.float64)
        tops = np.unique(np.quantile(numbers, np.arange(1, bands + 1) / bands, method="lower"))
        band_of = np.searchsorted(tops, numbers)
        spans = {
            f"band{band + 1}": (float(numbers[band_of == band].min()), float(top))
            for band, top in enumerate(tops)
        }
        names, later = list(spans), iter(band_of)
        texts = [text if text == NO_VALUE else names[next(later)] for text in texts]
    else:
        names = sorted(number_of, key=lambda text: (are_numbers and number_of[text], text))
    if len(names) > MAX_SLICES:
        raise InputError(
            f"--slice-by {column} gives {len(names):,} slices, and the limit is {MAX_SLICES:,}; "
            "slice by a column with fewer values."
        )
    places: dict[str, list[int]] = {name: [] for name in (*names, NO_VALUE)}
    for place, text in enumerate(texts):
        places[text].append(place)
    return [(name, np.array(own, np.int32), spans.get(name)) for name, own in places.items() if own]


def _as_text(value: Any) -> str:
    return (cell_of(value) if value is None or isinstance(value, float) else str(value)) or NO_VALUE


def _with_thresholds(parts: list[Group], criteria: Criteria) -> list[Group]:
    given, coverage = criteria.min_slice_overlap, criteria.min_slice_coverage
    if not parts and (given or coverage is not None):
        raise InputError("There are no slices to hold to a threshold; give --slice-by.")
    keys = [(f"{each.slice_by}:{each.name}", str(each.name), EVERY_SLICE) for each in parts]
    known = {key for own in keys for key in own}
    for key in given.keys() - known:
        hint = did_you_mean(key, known) or f" There are {named([own[1] for own in keys])}."
        raise InputError(f"--min-slice-overlap names {key!r}, which is no slice.{hint}")
    return [
        replace(
            part,
            min_overlap=next((given[key] for key in own if key in given), part.min_overlap),
            min_coverage=part.min_coverage if coverage is None else coverage,
        )
        for part, own in zip(parts, keys, strict=True)
    ]
