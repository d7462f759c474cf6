"""`uses`: the sentences in which a word stands."""

import re
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import MAX_SENTENCE_TOKENS, EncodedCorpus, Mask, Offsets
from wordstab.compute.texts import answer_sections
from wordstab.compute.texts.asking import Values, as_texts
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.division import Division, by_names, by_periods, into_groups
from wordstab.compute.texts.senses.labels import use_id
from wordstab.compute.texts.statistics.kernels import WINDOW
from wordstab.compute.texts.terms import Term, places_of_terms, terms_of
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.conditions import matching_documents
from wordstab.db.corpora import require_corpus
from wordstab.db.examples import evenly
from wordstab.db.quotations import quotations
from wordstab.db.records import Corpus
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.annotations import Count, Positive
from wordstab.showing.messages import log
from wordstab.showing.reports import Report
from wordstab.values.columns import label_key
from wordstab.values.places import documents_at, sentence_bounds
from wordstab.values.spelling import lowercase

COLUMNS = (
    "group", "document", "metadata", "text_before", "as_written", "text_after", "sentence", "use",
    "sense",
)  # fmt: skip


@dataclass(frozen=True)
class UsesResult(Report):
    describe = answer_sections.describe_uses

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
    window: Positive = WINDOW,
    where: str | None = None,
    by: str | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    sense: str | int | None = None,
    analysis: str | None = None,
    sample: Positive | None = None,
    top: Count | None = None,
    db: DatabasePath = None,
) -> UsesResult:
    """Read the sentences in which a word stands.

    Args:
        corpus: The name of a corpus.
        word: The word, a phrase, or a wildcard such as immigr*.
        near: Keep only the uses that have this word nearby in their sentence.
        window: How many places away `near` may be.
        by: A metadata column to group the uses by. Numbers and dates are grouped in periods.
        sense: Keep only the uses of this sense, given by its number or its label.
        analysis: The stored `senses` that `sense` is of. By default, the word's latest.
        sample: Draw so many uses at random, to be labelled for `senses`.
        top: Keep so many uses of each group, evenly spread. By default, all in the data and a few
            for people.

    Example:
        >>> len(wordstab.uses("speeches", "liberty", where="year < 1900", top=3).rows)
        3
    """
    if sample and (near or where or sense or top):
        raise InputError(
            "--sample draws from all uses; leave out --near, --where, --sense and --top."
        )
    if by is None and (breaks or step):
        raise InputError("--breaks and --step divide a column; name it with --by.")
    with Database(db).read() as session:
        source = require_corpus(session, corpus)
        metadata = Metadata(session, [source])
    encoded, [table] = source.folder.load(), metadata.tables
    term, places = term_and_places(encoded, word, source)
    label = None
    if sense is not None or analysis:
        label, places = _of_sense(Database(db), corpus, term.name, analysis, str(sense))
    if near is not None:
        nearby, others = term_and_places(encoded, near, source)
        near = nearby.name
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
    if sample:  # a larger sample begins with the smaller, whose labels so stay of use
        picked = np.random.default_rng(1).permutation(len(places))[:sample]
    rows = []
    sentences = quotations(source.folder, encoded, places[picked], term.span)
    for use, quoted in zip(picked.tolist(), sentences, strict=True):
        at = int(documents[use])
        about = labels[group_of[at]], table.rows["name"][at].as_py(), table.metadata(at)
        values = *about, *quoted, "".join(quoted), use_id(source, places[use]), label
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    found, holders = (sum(group[name] for group in groups) for name in ("uses", "documents"))
    return UsesResult(corpus, term.name, near, by, found, holders, groups if by else [], rows)


def _of_sense(
    database: Database, corpus: str, word: str, analysis: str | None, sense: str
) -> tuple[str, Offsets]:
    """Its label and its places."""
    with database.read() as session:
        stored = session.rows("change/senses_of_word", corpus=corpus, word=word)
        names = [row["analysis"] for row in stored if analysis in (None, row["analysis"])]
        if not names:
            called = f" called {analysis!r}" if analysis else ""
            raise NotFoundError(
                f"{word!r} has no senses{called} in {corpus!r}; run `wordstab senses`."
            )
        senses = session.select("senses", "sense", analysis=names[-1])
        for row in senses:
            if label_key(sense) in (str(row["sense"]), label_key(row["label"])):
                found = session.select(
                    "sense_uses", "place", analysis=names[-1], sense=row["sense"]
                )
                log.info("This is sense %d of %r: %s.", row["sense"], names[-1], row["label"])
                return row["label"], np.array([use["place"] for use in found], np.int64)
    raise NotFoundError(f"Give --sense a number up to {len(senses)}, or a label of {names[-1]!r}.")


def term_and_places(text: EncodedCorpus, typed: str, corpus: Corpus) -> tuple[Term, Offsets]:
    terms, _ = terms_of([typed], text.words, corpus.language)
    if not terms:
        raise NotFoundError(f"{corpus.name!r} has no word {typed!r}.{_cause(typed, text, corpus)}")
    [places] = places_of_terms(text, terms)
    if not len(places):
        raise NotFoundError(f"In {corpus.name!r}, these words never stand so: {terms[0].name!r}.")
    return terms[0], places


def _cause(typed: str, text: EncodedCorpus, corpus: Corpus) -> str:
    lower = lowercase(typed, corpus.language)
    if "*" in typed or "?" in typed:
        return " No word fits it, where a star stands for any letters."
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
