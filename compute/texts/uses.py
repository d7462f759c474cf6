"""`uses`: the sentences in which a word stands."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from wordstab.arrays import MAX_SENTENCE_TOKENS, EncodedCorpus, Mask, Offsets
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.division import Division, by_names, by_periods, into_groups
from wordstab.compute.texts.question import Values, as_texts
from wordstab.compute.texts.statistics.contexts import WINDOW
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.conditions import matching_documents
from wordstab.db.corpora import require_corpus
from wordstab.db.examples import evenly, places_in_a_row
from wordstab.db.quotations import quotations
from wordstab.db.records import Corpus
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.annotations import check_range
from wordstab.options.arguments import check_top
from wordstab.showing.messages import named
from wordstab.showing.reports import Report
from wordstab.values.places import documents_at, sentence_bounds
from wordstab.values.spelling import lowercase, words_in
from wordstab.values.word_lists import look_up

COLUMNS = ("group", "document", "metadata", "text_before", "as_written", "text_after", "sentence")


@dataclass(frozen=True)
class UsesResult(Report):
    corpus: str
    word: str
    near: str | None
    by: str | None
    uses: int
    documents: int
    groups: list[Row]  # group, uses, documents, tokens and per_million
    rows: list[Row]  # by group, and then in the corpus's order


def uses(
    corpus: str,
    word: str,
    *,
    near: str | None = None,
    window: int = WINDOW,
    where: str | None = None,
    by: str | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    top: int | None = None,
    db: DatabasePath = None,
) -> UsesResult:
    """Count a word's uses, and return them with their sentences and their documents' metadata.

    Args:
        corpus: The name of a corpus.
        word: The word.
        near: Keep only the uses that have this word nearby in their sentence.
        window: How many places away `near` may be.
        where: A SQL condition on the documents' metadata.
        by: A metadata column to group the uses by. Numbers and dates are grouped in periods.
        breaks: The numbers or dates at which periods start.
        step: The length of a period, such as 10, or for dates "6m", "2w" or "10d".
        top: Keep so many uses of each group, evenly spread.

    Example:
        >>> len(wordstab.uses("speeches", "liberty", where="year < 1900", top=3).rows)
        3
    """
    check_top(top)
    check_range("--window", window, 1)
    if by is None and (breaks or step):
        raise InputError("--breaks and --step divide a column; name it with --by.")
    with Database(db).read() as session:
        source = require_corpus(session, corpus)
        metadata = Metadata(session, [source])
    encoded, [table] = source.folder.load(), metadata.tables
    word, places = _places(encoded, word, source)
    if near is not None:
        near, others = _places(encoded, near, source)
        places = places[_is_near(encoded, places, others, window)]
    chosen = matching_documents(table, where, corpus)
    division = _division(metadata, by, as_texts(breaks), None if step is None else str(step))
    labels = [*division.labels, None]
    group_of = np.full(encoded.document_count, -1)
    group_of[chosen] = division.part_of[chosen] % len(labels)
    documents = documents_at(encoded, places)

    groups: list[Row] = []
    shown = []
    for number in np.unique(group_of[chosen]):
        own = np.flatnonzero(group_of[documents] == number)
        tokens = int(metadata.tokens[group_of == number].sum())
        counts = {"uses": len(own), "documents": len(np.unique(documents[own])), "tokens": tokens}
        groups.append({"group": labels[number], **counts, "per_million": 1e6 * len(own) / tokens})
        shown.append(own if top is None else evenly(own, top))
    picked = np.concatenate(shown)
    rows = []
    for place, quoted in zip(
        documents[picked].tolist(), quotations(source.folder, encoded, places[picked]), strict=True
    ):
        about = labels[group_of[place]], table.rows["name"][place].as_py(), table.metadata(place)
        rows.append(dict(zip(COLUMNS, (*about, *quoted, "".join(quoted)), strict=True)))
    found, holders = (sum(group[name] for group in groups) for name in ("uses", "documents"))
    return UsesResult(corpus, word, near, by, found, holders, groups if by else [], rows)


def _places(text: EncodedCorpus, typed: str, corpus: Corpus) -> tuple[str, Offsets]:
    """Of a word, or of the words into which the corpus cuts it, such as covid and 19."""
    vocabulary = set(text.words)
    for parts in ([typed], words_in(typed)):
        found = [look_up([part], vocabulary, corpus.language)[0] for part in parts]
        if all(found):
            words = [word for (word,) in found]
            if not len(places := places_in_a_row(text, words)):
                raise NotFoundError(f"In {corpus.name!r}, {named(words)} never stand together.")
            return " ".join(words), places
    raise NotFoundError(f"{corpus.name!r} has no word {typed!r}.{_cause(typed, text, corpus)}")


def _cause(typed: str, text: EncodedCorpus, corpus: Corpus) -> str:
    lower = lowercase(typed, corpus.language)
    if "*" in typed or "?" in typed:
        fitting = [word for word in text.words if fnmatchcase(word, lower)]
        return f" There are no wildcards; ask for {named(fitting) or 'a whole word'}."
    if not any(map(str.isalnum, typed)) and not corpus.origin.get("keep_punctuation"):
        return " Its marks and emoji were dropped; ingest it with --keep-punctuation to keep them."
    if re.search(r"[^\w\s'’.-]", typed) and typed.isascii() and not corpus.origin.get("tokenized"):
        return " Its text was cut at such marks; ingest it with --tokenized to keep them in words."
    if corpus.origin.get("unit") or corpus.origin.get("spellings"):
        return f" Its words are lemmas or standard spellings.{did_you_mean(lower, text.words)}"
    return did_you_mean(lower, text.words)


def _is_near(corpus: EncodedCorpus, places: Offsets, others: Offsets, window: int) -> Mask:
    bounds = sentence_bounds(corpus, places)
    window = min(window, MAX_SENTENCE_TOKENS)
    reach = np.clip(places[:, None] + [-window, window + 1], bounds[:, :1], bounds[:, 1:])
    # A use is not near itself.
    return np.asarray(np.diff(np.searchsorted(others, reach))[:, 0] > np.isin(places, others))


def _division(
    metadata: Metadata, by: str | None, breaks: tuple[str, ...] | None, step: str | None
) -> Division:
    if by is None:
        return into_groups(np.full(len(metadata.tokens), -1), [])
    column = metadata.column(by, "--by")
    if not (breaks or step):
        column.require_sure()
    if breaks or step or (column.ordered and len(column.texts) > 2):
        return by_periods(column, metadata.tokens, breaks, step)
    return by_names(column)
