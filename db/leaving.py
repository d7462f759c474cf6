"""The database as a site, an export or a report may see it: only what leaving.txt lets out."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from configparser import ConfigParser
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import pyarrow as pa

from wordstab.db.metadata import CHANGES
from wordstab.db.session import Casts, Result, Row, Session
from wordstab.db.templates import statement
from wordstab.options.reading import FILE_OPTIONS

WITHHELD = "[withheld]"
OPTIONS = "(options)"  # in the list, the keys of settings and origins

# Their rare words give the text away, so only words that have a vector or a test leave.
_OF_EVERY_WORD = ("word_features", "custom_word_features")
# From a warning's first quotation to its last, so that no quotation mark in a value can end it.
_QUOTED = re.compile(r"""(?<![\w'"])['"].*['"]( and [\d,]+ more)?""", re.DOTALL)
# The warnings that quote words or corpora. Any other is taken to quote metadata.
_HARMLESS = re.compile(r"Too few uses to test|Not in ['\"]")
_json = json.JSONEncoder(ensure_ascii=False).encode


@cache
def listed() -> dict[str, dict[str, list[str]]]:
    """By section, each relation's columns."""
    parser = ConfigParser(strict=False)
    parser.read(Path(__file__).with_suffix(".txt"), encoding="utf-8")
    return {
        section: {relation: columns.split() for relation, columns in parser[section].items()}
        for section in parser.sections()
    }


class Leaving(Session):
    """`select`, `find` and `stream` give NULL for a column that stays at home.

    A file in sql/queries is run as it is, so it must itself read nothing that stays.
    To name a view in `asked_for` is to give the flag without which it would be empty.
    """

    def __init__(
        self, home: Session, *, documents: bool, examples: bool, asked_for: Collection[str] = ()
    ) -> None:
        super().__init__(home.connection, home.files)
        self.documents, self.examples, self._asked_for = documents, examples, asked_for
        self._types = cache(home.column_types)
        self._rewritten: dict[str, dict[str, Callable[[Any], Any]]] = {
            "corpora": {"origin": self._origin},
            "analyses": {"settings": self._options},
            "contrast_summary": {"warnings": self._warnings},
            "timeline_summary": {"warnings": self._warnings},
            "sense_summary": {"warnings": self._warnings},
            "comparison_summary": {"warnings": self._warnings},
            "checks": {"a": _bare, "b": _bare, "release": _bare, "result": _with_bare_sides},
            "check_measures": {"release": _bare},
        }

    def allowed(self, relation: str) -> set[str]:
        """The columns that are listed, and only in sections that are open."""
        sections = {name: it[relation] for name, it in listed().items() if relation in it}
        is_open = {"always": True, "examples": self.examples, "documents": self.documents}
        if relation in self._asked_for and "always" not in sections:
            is_open["examples" if "examples" in sections else "documents"] = True
        closed = {it for name in sections if not is_open.get(name) for it in sections[name]}
        return {it for columns in sections.values() for it in columns} - closed

    def column_types(self, relation: str) -> dict[str, str]:
        return self._types(relation)

    def select(self, relation: str, /, *order_by: str, **where: Any) -> list[Row]:
        rows = super().select(relation, *order_by, **where)
        for column, rewrite in self._rewritten.get(_name(relation), {}).items():
            for row in rows:
                if row.get(column):
                    row[column] = rewrite(row[column])
        return rows

    def stream(
        self, relation: str, casts: Casts, size: int, /, *order_by: str, **where: Any
    ) -> pa.RecordBatchReader:
        reader = super().stream(relation, casts, size, *order_by, **where)
        return pa.RecordBatchReader.from_batches(reader.schema, self._batches(relation, reader))

    def _batches(self, relation: str, reader: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        for batch in reader:
            for column, rewrite in self._rewritten.get(_name(relation), {}).items():
                field, cells = batch.schema.field(column), batch[column].to_pylist()
                if pa.types.is_list(field.type) or self._types(relation)[column] == "VARCHAR":
                    cells = [cell and rewrite(cell) for cell in cells]
                else:
                    cells = [cell and _json(rewrite(json.loads(cell))) for cell in cells]
                place = batch.schema.get_field_index(column)
                batch = batch.set_column(place, field, pa.array(cells, field.type))
            yield batch

    def _selected(
        self, relation: str, casts: Row, order_by: Sequence[str], where: Mapping[str, Any]
    ) -> Result:
        if not relation.startswith("store."):
            relation = statement(
                "leaving",
                relation=relation,
                columns=self._types(relation),
                allowed=self.allowed(_name(relation)),
                only_measured=_name(relation) in _OF_EVERY_WORD and not self.examples,
            )
        return super()._selected(relation, casts, order_by, where)

    def _options(self, given: Row) -> Row:
        allowed = self.allowed(OPTIONS)
        kept = {
            key: value if key in allowed or value in (None, []) else WITHHELD
            for key, value in given.items()
        }
        if isinstance(arguments := kept.get("arguments"), dict):  # those of an `ingest_` function
            kept["arguments"] = self._options(arguments)
        return kept

    def _origin(self, given: Row) -> Row:
        origin = self._options(given)
        if isinstance(origin.get(CHANGES), list):
            origin[CHANGES] = list(map(self._options, origin[CHANGES]))
        if self.documents or len(origin.get("files", ())) < 2:
            return origin
        # Several paths are what the documents are named by.
        origin["files"] = [WITHHELD for _ in origin["files"]]
        tables = [origin.get(option) for option in FILE_OPTIONS]
        for each in origin.get("inputs", ()):
            if each["name"] not in tables:
                each["name"] = WITHHELD
        return origin

    def _warnings(self, given: list[str]) -> list[str]:
        return given if self.documents else list(map(without_metadata, given))


def without_metadata(warning: str) -> str:
    return warning if _HARMLESS.match(warning) else _QUOTED.sub(WITHHELD, warning)


def _name(relation: str) -> str:
    return relation.rpartition(".")[2]


def _bare(path: str) -> str:
    """Without its folders, whichever slash divides them."""
    return PureWindowsPath(path).name or path


def _with_bare_sides(result: Row) -> Row:
    return result | {side: _bare(result[side]) for side in "ab"}
