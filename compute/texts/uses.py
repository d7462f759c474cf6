"""`uses`: the sentences in which a word stands."""

import json
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import MAX_SENTENCE_TOKENS, EncodedCorpus, Mask, Offsets
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.division import Division, by_names, by_periods, into_groups
from wordstab.compute.texts.question import Values, as_texts
from wordstab.compute.texts.statistics.contexts import WINDOW
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.conditions import matching_documents
from wordstab.db.corpora import require_corpus
from wordstab.db.examples import evenly
from wordstab.db.quotations import quotations
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.arguments import check_top
from wordstab.showing.reports import Report
from wordstab.values.places import documents_at, places_of_word, sentence_bounds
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
    if window < 1:
        raise InputError(f"--window is {window}; give 1 or more.")
    if by is None and (breaks or step):
        raise InputError("--breaks and --step divide a column; name it with --by.")
    with Database(db).read() as session:
        source = require_corpus(session, corpus)
    encoded, metadata = source.folder.load(), Metadata([source])
    word, places = _places(encoded, word, corpus)
    if near is not None:
        near, others = _places(encoded, near, corpus)
        places = places[_is_near(encoded, places, others, window)]
    chosen = matching_documents(metadata.documents, where)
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
    rows = [
        dict(
            zip(
                COLUMNS,
                (labels[group], it["name"], json.loads(it["metadata"]), *quoted, "".join(quoted)),
                strict=True,
            )
        )
        for group, it, quoted in zip(
            group_of[documents[picked]],
            metadata.documents.take(documents[picked]).to_pylist(),
            quotations(source.folder, encoded, places[picked]),
            strict=True,
        )
    ]
    found, holders = (sum(group[name] for group in groups) for name in ("uses", "documents"))
    return UsesResult(corpus, word, near, by, found, holders, groups if by else [], rows)


def _places(corpus: EncodedCorpus, typed: str, name: str) -> tuple[str, Offsets]:
    found, _ = look_up([typed], set(corpus.words))
    if not found:
        raise NotFoundError(f"{name!r} has no word {typed!r}.{did_you_mean(typed, corpus.words)}")
    return found[0], places_of_word(corpus, found[0])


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
    if breaks or step or (column.ordered and len(column.texts) > 2):
        return by_periods(column, metadata.tokens, breaks, step)
    return by_names(column)
