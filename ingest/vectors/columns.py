"""Which columns of a table hold the vectors, and which one names the rows."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Literal

from wordstab.ingest.files.guessing import find_names
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.formats.files import as_words
from wordstab.ingest.vectors.misreading import are_row_numbers
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Labels
from wordstab.showing.messages import counted_few, log, quoted_few

Kind = Literal["text", "integer", "float", "list", "other"]
Kinds = Mapping[str, Kind]

_WORD_NAMES = ("word", "token", "term", "id", "key")
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key|uuid|guid|sku)s?|(item|product|user|doc|movie|node)(id)?s?"
    r"|words?|tokens?|terms?|vocab|asin|isbn|ean|gtin|pk)|.*[a-z](Id|ID)"
)
# What pandas, R and readers call a column of row labels that has no name of its own.
_INDEX_NAME = re.compile(r"(?i)|__index_level_0__|unnamed: 0|index|row(names?|_?id)?|column1")
_VECTOR_NAME = re.compile(r"(?i)(.*[\W_])?(embeddings?|vectors?)")
_DISTINCT_SHARE = 0.8  # of a column's values, if it is to be ids
_CATEGORY_SHARE = 0.1  # a column with fewer distinct values is plainly not


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name.strip()))


def vector_columns(location: str, kinds: Kinds, options: VectorOptions) -> list[str]:
    """One column that holds whole vectors, or a column for each dimension."""
    flag = options.flag("vector-column")
    if options.vector_column is not None:
        wanted = f"column {options.vector_column!r} with lists of numbers"
        named = [n for n in _named(kinds, options.vector_column) if kinds[n] in ("list", "text")]
        return [only(location, kinds, named, wanted, flag)]
    not_vectors = _named(kinds, options.id_column, *options.other_columns)
    numbers = [
        name
        for name, kind in kinds.items()
        if kind in ("integer", "float") and name not in not_vectors and not is_id_name(name)
        if kind == "float" or not _INDEX_NAME.fullmatch(name)
    ]
    # Among d0, d1, ..., a count or a price is no dimension.
    stems = {name: re.sub(r"\d+", "#", name) for name in numbers}
    stem, size = next(iter(Counter(stems.values()).most_common(1)), ("", 0))
    numbered = [name for name in numbers if size > 1 and stems[name] == stem]
    lists = [name for name, kind in kinds.items() if kind == "list"]
    if lists and numbered and not any(map(_VECTOR_NAME.fullmatch, lists)):
        wanted = f"has both lists of numbers ({quoted_few(lists)}) and numbered columns"
        raise FileError(location, f"{wanted}; name the lists with {flag}, or remove them")
    if lists or len(numbers) < 2:
        return [only(location, kinds, lists, "column with lists of numbers", flag)]
    floats = [name for name in numbers if kinds[name] == "float"]
    chosen = numbered or (floats if len(floats) > 1 else numbers)
    if others := [name for name in numbers if name not in chosen]:
        log.warning(
            "%s: left out columns that are no dimensions (%s).", location, counted_few(others)
        )
    return chosen


def labels_of(
    location: str,
    kinds: Kinds,
    read_column: Callable[[str], list[Any]],
    options: VectorOptions,
    vectors: Sequence[str] = (),
) -> Labels | None:
    """The ids and other columns of a table, or None if no column can be its ids.

    `vectors` names the columns that hold the vectors.
    """
    kinds = {name: kind for name, kind in kinds.items() if name not in vectors}
    column = cache(read_column)
    chosen = _id_column(location, kinds, column, options)
    if chosen is None:
        return None
    if len(kinds) > 1 and options.id_column is None:
        source = f", and the vectors are {vectors[0]!r}" if len(vectors) == 1 else ""
        log.info("%s: the ids are the column %r%s.", location, chosen, source)
    others = {
        typed: column(name)
        for typed in options.other_columns
        for name in _named(kinds, typed)
        if kinds[name] != "list"
    }
    return Labels(as_words(location, column(chosen), options.encoding), chosen, [*kinds], others)


def only(location: str, names: Kinds | list[str], found: list[str], wanted: str, flag: str) -> str:
    if len(found) != 1:
        reason = (
            f"has {'more than one' if found else 'no'} {wanted} "
            f"({counted_few(found) if found else 'it has ' + quoted_few([*names], 12)}); "
            f"name one with {flag}"
        )
        raise FileError(location, reason)
    return found[0]


def _id_column(
    location: str, kinds: Kinds, column: Callable[[str], list[Any]], options: VectorOptions
) -> str | None:
    flag = options.flag("id-column")
    if (typed := options.id_column) is not None:
        found = [name for name in _named(kinds, typed) if kinds[name] != "list"]
        return only(location, kinds, found, f"column {typed!r}", flag)

    def distinct_share(name: str) -> float:
        values = column(name)
        try:
            return len(set(values) - {None}) / max(len(values), 1)
        except TypeError:  # some records have a list there
            return 0

    def counts_rows(name: str) -> bool:
        is_generic = name.strip().casefold() == "id" or _INDEX_NAME.fullmatch(name)
        return bool(is_generic) and are_row_numbers(as_words(location, column(name)))

    texts = [name for name, kind in kinds.items() if kind == "text"]
    scalars = [name for name, kind in kinds.items() if kind in ("text", "integer", "float")]
    counters = [name for name in scalars if counts_rows(name)]
    if usual := [n for n in texts if n.strip().casefold() in _WORD_NAMES and n not in counters]:
        return only(location, kinds, usual, "column of ids", flag)
    named = [name for name in scalars if is_id_name(name) and name not in counters]
    indexes = [n for n in scalars if _INDEX_NAME.fullmatch(n) and kinds[n] != "float"]
    repeating: list[str] = []
    for candidates in (
        named,
        [name for name in texts if name not in counters],
        [name for name in counters if is_id_name(name) and name not in indexes],
        [name for name in indexes if name not in counters],
    ):
        shares = {name: distinct_share(name) for name in candidates}
        if distinct := [name for name in candidates if shares[name] >= _DISTINCT_SHARE]:
            return only(location, kinds, distinct, "column that can be the ids", flag)
        repeating += [name for name in candidates if name not in repeating]
        if candidates is named and any(share > _CATEGORY_SHARE for share in shares.values()):
            break  # the ids are there, and repeat; a date or a title must not stand in for them
    if repeating and options.ids is None and not options.are_queries:
        reason = (
            f"has no column of ids, since the values of {quoted_few(repeating)} repeat widely; "
            f"give each id one row, or name the ids with {flag}"
        )
        raise FileError(location, reason)
    return None


def _named(kinds: Kinds, *typed: str | None) -> list[str]:
    return find_names(list(kinds), (name for name in typed if name is not None))
