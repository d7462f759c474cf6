"""What is known of a document from outside its file: its path, and a table beside the corpus."""

import logging
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from wordstab.errors import InputError
from wordstab.ingest.files.streams import without_compression
from wordstab.ingest.files.tables import list_columns, open_table
from wordstab.options.reading import ReadingOptions

_KEY_COLUMNS = ("filename", "file", "path", "document", "doc_id", "id", "name")

log = logging.getLogger(__name__)


class Describer:
    """Gathers each document's metadata. A later source wins: folder, name, file, table."""

    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self._pattern = _NamePattern(options.name_pattern) if options.name_pattern else None
        self._table = _Sidecar(options.metadata, options.metadata_key) if options.metadata else None
        self._documents = 0
        self._missed: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def describe(self, file: str, document: str, own: Mapping[str, str]) -> dict[str, str]:
        self._documents += 1
        folder = file.rpartition("/")[0].rpartition("/")[2]
        metadata = {"folder": folder} if folder else {}
        if self._pattern:
            failure = f"do not match --name-pattern {self._options.name_pattern!r}"
            metadata |= self._count(self._pattern.fields(file), failure, file)
        metadata |= own
        if self._table:
            row = self._table.row(file, document, own)
            metadata |= self._count(row, self._table.failure, document)
        # So that a condition, as typed, finds them.
        return {
            key: normalize("NFC", value).replace("\xa0", " ") for key, value in metadata.items()
        }

    def finish(self) -> None:
        """Warn of documents that were left out, and refuse metadata that fitted none."""
        for failure, count in self._missed.items():
            example = self._examples[failure]
            if count == self._documents:
                hint = f"; {self._table.hint}" if self._table and "no row" in failure else ""
                raise InputError(f"All documents, such as {example!r}, {failure}{hint}.")
            log.warning(
                "%s of %s documents %s, such as %r.",
                f"{count:,}", f"{self._documents:,}", failure, example,
            )  # fmt: skip

    def _count(self, found: dict[str, str] | None, failure: str, name: str) -> dict[str, str]:
        if found is None:
            self._missed[failure] += 1
            self._examples.setdefault(failure, name)
        return found or {}


class _NamePattern:
    """Fields in braces. Spare separators go to the one marked "*", or else to the second."""

    def __init__(self, pattern: str) -> None:
        parts = re.split(r"\{([^{}]*)\}", normalize("NFC", pattern))
        self._fields = [field.rstrip("*") for field in parts[1::2]]
        named = [field for field in self._fields if field]
        if not named or len(set(named)) < len(named):
            raise InputError(
                f"--name-pattern {pattern!r} needs distinct fields, as in '{{year}}_{{author}}'."
            )
        greedy = next((i for i, field in enumerate(parts[1::2]) if field.endswith("*")), 1)
        regex = re.escape(parts[0])
        for position, literal in enumerate(parts[2::2]):
            regex += ("([^/]+)" if position == greedy else "([^/]+?)") + re.escape(literal)
        self._regex = re.compile(regex, re.IGNORECASE)
        self._depth = pattern.count("/") + 1

    def fields(self, file: str) -> dict[str, str] | None:
        name = "/".join(file.split("/")[-self._depth :])
        match = self._regex.fullmatch(_without_suffix(name)) or self._regex.fullmatch(name)
        if not match:
            return None
        return {k: v for k, v in zip(self._fields, match.groups(), strict=True) if k}


class _Sidecar:
    """A table with a row for each document."""

    def __init__(self, path: Path, key: str | None) -> None:
        self._path = path
        with open_table(path, expected=[key] if key else _KEY_COLUMNS) as table:
            self._columns, self._rows = table.columns, list(table.rows)
            if key:
                candidates = [table.require(key, flag="--metadata-key")]
            else:
                likely = table.find(*_KEY_COLUMNS)
                candidates = [c for c in range(len(self._columns)) if self._may_name(c)]
                candidates.sort(key=lambda column: column != likely)
        self._indexes = {column: self._index(column) for column in candidates}
        self._named_key = bool(key)
        self.failure = f"have no row in {path}"
        self.hint = f"choose their column from {list_columns(self._columns)} with --metadata-key"

    def row(self, file: str, document: str, own: Mapping[str, str]) -> dict[str, str] | None:
        names = [*_spellings(document), *_spellings(file)]
        for column, index in self._indexes.items():
            shared = own.get(self._columns[column]) if self._named_key else None
            for name in [_key(shared), *names] if shared else names:
                if name in index:
                    self._indexes = {column: index}  # the first match settles the key column
                    return self._only(index[name], name)
        return None

    def _may_name(self, column: int) -> bool:
        """Names mostly differ, so a rating of 1 is not taken for the file 1.txt."""
        return 2 * len({row.cells[column] for row in self._rows}) >= len(self._rows)

    def _index(self, column: int) -> dict[str, list[int]]:
        exact: dict[str, list[int]] = {}
        loose: dict[str, list[int]] = {}
        for position, row in enumerate(self._rows):
            if cell := row.cells[column]:
                exact.setdefault(_key(cell), []).append(position)
                # The table may give a longer path than the corpus has.
                for name in _tails(_key(cell))[1:]:
                    loose.setdefault(name, []).append(position)
        return {name: rows for name, rows in loose.items() if len(rows) == 1} | exact

    def _only(self, positions: list[int], name: str) -> dict[str, str]:
        first, *others = (self._rows[position] for position in positions)
        for other in others:
            if other.cells != first.cells:
                raise InputError(
                    f"{self._path}, lines {first.line} and {other.line}: two rows for {name!r}; "
                    "keep one, or name another column with --metadata-key."
                )
        return {k: v for k, v in zip(self._columns, first.cells, strict=True) if v}


def _key(name: str) -> str:
    return without_compression(normalize("NFC", name).casefold().replace("\\", "/"))


def _without_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if re.fullmatch(r"\.[A-Za-z]\w{0,6}", suffix) else name


def _tails(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _spellings(name: str) -> list[str]:
    """The ways in which a table may name a document, the most exact first."""
    return [form for tail in _tails(_key(name)) for form in (tail, _without_suffix(tail))]
