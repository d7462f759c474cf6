"""Documents' metadata, a column at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Doubles, Offsets
from wordstab.compute.texts.scales import Scale, read_scale, stepped
from wordstab.db.conditions import metadata_texts, unquoted
from wordstab.db.records import Corpus
from wordstab.errors import InputError, did_you_mean
from wordstab.showing.messages import named
from wordstab.values.word_lists import as_stored

# What programs write for a missing value. Among names, it may be one: NA is Namibia.
PLACEHOLDERS = frozenset({"na", "n/a", "nan", "nat", "null", "none", "unknown", "?", "-", "."})
_MOSTLY = 0.8  # of the documents, for a column to count as numbers


@dataclass(frozen=True)
class Column:
    name: str
    texts: Sequence[str]  # its distinct values, sorted
    codes: Offsets  # for each document, an index into them, or -1

    @classmethod
    def of(cls, name: str, values: Sequence[str | None]) -> "Column":
        texts = sorted({value for value in values if value is not None})
        codes: dict[str | None, int] = {text: code for code, text in enumerate(texts)}
        return cls(name, texts, np.array([codes.get(value, -1) for value in values], np.int64))

    @cached_property
    def ordered(self) -> tuple[Scale, Doubles] | None:
        """Each document's number or date, NaN where it has none. None for a column of names."""
        scale, numbers = read_scale(self.name, self.texts)
        is_filled = np.array([text.lower() not in PLACEHOLDERS for text in self.texts] + [False])
        numbers = np.append(numbers, np.nan)[self.codes]
        is_ordered = np.isfinite(numbers).sum() >= max(_MOSTLY * is_filled[self.codes].sum(), 1)
        return (scale, numbers) if is_ordered else None

    def require_ordered(self, purpose: str) -> tuple[Scale, Doubles]:
        if self.ordered is None:
            raise InputError(
                f"{purpose} needs numbers or dates such as 1990-12-31, and {self.name!r} holds "
                f"{named(self.texts)}."
            )
        return self.ordered

    def code_of(self, typed: str) -> int:
        for form in (str, lambda text: as_stored(text).strip().casefold(), _as_number):
            found = [code for code, text in enumerate(self.texts) if form(text) == form(typed)]
            if len(found) == 1:
                return found[0]
        raise InputError(f"No document has {self.name} {typed!r}; it holds {named(self.texts)}.")

    def in_steps(self, step: str, flag: str) -> "Column":
        scale, numbers = self.require_ordered(f"{flag} {self.name}:{step}")
        known = np.isfinite(numbers)
        starts = stepped(scale, np.unique(numbers[known]), step, f"The step of {flag}")
        codes = np.where(known, np.searchsorted(starts, numbers, "right") - 1, -1)
        return Column(f"{self.name}:{step}", [scale.label(each) for each in starts], codes)


def _as_number(text: str) -> float | str:
    """A table with a missing value writes 1 as 1.0."""
    try:
        return float(text)
    except ValueError:
        return text


class Metadata:
    """Of one corpus, or of several in a row."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self.corpora = corpora
        self.documents = pa.concat_tables(each.folder.documents().read_all() for each in corpora)
        self.tokens: Counts = self.documents["tokens"].to_numpy()
        self._texts = metadata_texts(self.documents)

    def columns(self) -> list[Column]:
        return [Column.of(name, values) for name, values in self._texts.items()]

    def column(self, typed: str, flag: str) -> Column:
        """As in --where, `document` is a document's number. "year:10" is the decade."""
        key = as_stored(typed).strip().lower()
        names = {unquoted(name): name for name in self._texts} | {it: it for it in self._texts}
        if key in names:
            return Column.of(names[key], self._texts[names[key]])
        if key in ("document", "name"):
            return Column.of(key, [str(value) for value in self.documents[key].to_pylist()])
        name, _, step = key.rpartition(":")
        if name in names and flag != "--by":
            return self.column(name, flag).in_steps(step, flag)
        owner = " and ".join(repr(each.name) for each in self.corpora)
        if not self._texts:
            raise InputError(
                f"{flag} {typed}: the documents of {owner} have no metadata; ingest them with "
                "--metadata or --name-pattern."
            )
        raise InputError(
            f"{flag} {typed}: there is no such column in {owner}.{did_you_mean(key, self._texts)} "
            f"The columns are {named(list(self._texts))}."
        )
