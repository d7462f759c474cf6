"""What is known of a document from outside its file: its path, and a table beside the corpus."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from wordstab.errors import InputError
from wordstab.ingest.corpora.batches import Batch, Part
from wordstab.ingest.corpora.chunks import twice
from wordstab.ingest.corpora.formats.interface import Start
from wordstab.ingest.corpora.joining import Sidecar, without_suffix
from wordstab.options.reading import ReadingOptions
from wordstab.showing.messages import log


class Describer:
    """Gathers each document's metadata. A later source wins: folder, name, file, table."""

    def __init__(self, options: ReadingOptions) -> None:
        if options.metadata_key and not options.metadata:
            raise InputError("--metadata-key names a column of a table: give it with --metadata.")
        self._pattern = _NamePattern(options.name_pattern) if options.name_pattern else None
        self._table = None
        if options.metadata:
            self._table = Sidecar(options.metadata, options.metadata_key, "--metadata-key")

    def described(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Without the parts that have no sentences. A document's first part has its metadata."""
        batches = self._from_paths(batches)
        return _joined(batches, self._table) if self._table else batches

    def _from_paths(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        is_new, documents, unmatched = False, 0, []
        for batch in batches:
            parts = []
            for file, start, is_first, sentences in batch.parts:
                is_new |= is_first
                if sentences and is_new:
                    documents += 1
                    folder = file.rpartition("/")[0].rpartition("/")[2]
                    fields = self._pattern.fields(file) if self._pattern else {}
                    if fields is None:
                        unmatched.append(file)
                    start = _with(
                        start, ({"folder": folder} if folder else {}) | (fields or {}), {}
                    )
                if sentences:
                    parts.append(Part(file, start, is_new, sentences))
                    is_new = False
            if parts:
                yield batch._replace(parts=parts)
        if unmatched and self._pattern:
            failure = f"do not match --name-pattern {self._pattern.typed!r}"
            if len(unmatched) == documents:
                raise InputError(f"All documents, such as {unmatched[0]!r}, {failure}.")
            share = f"{len(unmatched):,} of {documents:,}"
            log.warning("%s documents %s, such as %r.", share, failure, unmatched[0])


def _joined(batches: Iterable[Batch], table: Sidecar) -> Iterator[Batch]:
    """The key is chosen by all documents together, so they wait until the last is read."""
    with twice(batches) as (first_pass, second_pass):
        firsts = [part for batch in first_pass for part in batch.parts if part.is_first]
        own: dict[str, list[str | None]] = defaultdict(lambda: [None] * len(firsts))
        for place, part in enumerate(firsts):
            for column, cell in part.start.metadata.items():
                own[column][place] = cell
        names = [(part.start.name, part.file) for part in firsts]
        rows = iter(table.joined(names, own) if names else ())
        for batch in second_pass:
            parts = [
                part._replace(start=_with(part.start, {}, next(rows))) if part.is_first else part
                for part in batch.parts
            ]
            yield batch._replace(parts=parts)


def _with(start: Start, below: dict[str, str], above: dict[str, str]) -> Start:
    cells = {**below, **start.metadata, **above}.items()
    return Start(start.name, {key: normalize("NFC", it).replace("\xa0", " ") for key, it in cells})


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
        self.typed = pattern
        self._depth = pattern.count("/") + 1

    def fields(self, file: str) -> dict[str, str] | None:
        name = "/".join(file.split("/")[-self._depth :])
        match = self._regex.fullmatch(without_suffix(name)) or self._regex.fullmatch(name)
        if not match:
            return None
        return {k: v for k, v in zip(self._fields, match.groups(), strict=True) if k}
