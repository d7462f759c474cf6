"""`senses`: reading the user's labels, if she has any, and then the analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from wordstab.compute.texts.asking import MIN_COUNT, Values
from wordstab.compute.texts.senses import section
from wordstab.compute.texts.senses.analysis import MOST_SENSES, Senses
from wordstab.compute.texts.senses.labels import Labelling, digest_of, stored_labels, use_id
from wordstab.compute.texts.uses import term_and_places
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.corpora import require_corpus
from wordstab.errors import InputError
from wordstab.ingest.files import tables
from wordstab.options.annotations import Positive, Range
from wordstab.options.arguments import MaxUses, MinCount, Names, PathLike
from wordstab.showing.messages import log, named
from wordstab.showing.reports import Report
from wordstab.showing.sections import Stored
from wordstab.values.columns import label_key


@dataclass(frozen=True)
class SensesResult(Report):
    """A row of `sense_summary`, with rows of `senses`, `sense_shares` and `sense_sentences`."""

    describe = section.describe

    analysis: str
    corpus: str
    word: str
    uses: int
    covariate: str | None
    question: str | None
    within_columns: list[str]
    cluster_column: str | None
    encoder: str | None
    labelled_uses: int | None
    accuracy: float | None
    design: str | None
    choices: list[str]
    warnings: list[str]
    caveats: list[str]
    rows: list[Row]
    shares: list[Row]
    sentences: list[Row]


def senses(
    corpus: str,
    word: str,
    *,
    by: str | None = None,
    groups: Values | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    where: str | None = None,
    senses: Annotated[int, Range(2, MOST_SENSES)] | None = None,
    rename: Names | None = None,
    labels: PathLike | Mapping[str, str] | None = None,
    encoder: str | None = None,
    max_uses: MaxUses | None = None,
    device: str | None = None,
    min_count: MinCount = MIN_COUNT,
    name: str | None = None,
    replace: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> SensesResult:
    """Sort a word's uses into senses, and find who has which and since when.

    Args:
        corpus: The name of a corpus.
        word: The word, a phrase, or a wildcard such as immigr*.
        by: A metadata column to compare the senses' shares by. Numbers and dates make a timeline.
        senses: How many groups to find. By default, up to eight.
        rename: Groups and a name for them, such as "1,3=power". Groups with one name are joined.
        labels: A table from `uses --sample`, with its column `sense` filled in. The labels join
            those that the database has, and all are used from then on. In Python and in study
            files, it may be a mapping from each `use` to its sense.
        encoder: Read the uses with this Hugging Face model, given by its name or its folder.
        max_uses: How many uses the encoder reads. By default, 1,000.
        device: Where the encoder runs, such as "cpu" or "cuda".
        min_count: How many uses the word needs on each side of a comparison.
        name: A name to store the result under. By default, one is made from what was asked.

    Example:
        >>> found = wordstab.senses("speeches", "energy", by="year", senses=2)
        >>> len(found.rows)
        2
    """
    asked, database = Senses.of(locals()), Database(db)
    if labels is not None:
        if senses or rename:
            raise InputError("--senses and --rename belong to groups; leave them out, or --labels.")
        if isinstance(labels, Mapping):
            records = [tables.Row(line, list(pair)) for line, pair in enumerate(labels.items(), 1)]
            _keep_labels(
                database, corpus, word, tables.InputTable("labels", ["use", "sense"], records, True)
            )
        else:
            with tables.open_table(Path(labels), expected=("use", "sense")) as table:
                _keep_labels(database, corpus, word, table)
    with results.current(database, asked) as (session, _):
        stored = Stored(session, {"analysis": asked.name}, top=0)
        [summary], rows = stored.rows("sense_summary"), section.read(stored)
    if summary["labelled_uses"] and labels is None:
        log.info("Using the labels that the database keeps; --senses N finds groups instead.")
    for choice in summary["choices"]:
        log.info("%s", choice)
    for warning in summary["warnings"]:
        log.warning("%s", warning)
    return SensesResult(**summary, **rows)


def _keep_labels(database: Database, name: str, word: str, table: tables.InputTable) -> None:
    with database.read() as session:
        corpus = require_corpus(session, name)
        term, places = term_and_places(corpus.folder.load(), word, corpus)
        labels = stored_labels(session, name, term.name)
    # Capitals and spaces make no new sense.
    spellings, ids = {label_key(it): it for it in labels.values()}, use_id(corpus, "")
    known, given = set(map(str, places.tolist())), {}
    columns = table.require("use"), table.require("sense", "label")
    for row in table.rows:
        use, sense = (row.cells[column] for column in columns)
        if sense and not use.startswith(ids):
            raise table.fault(
                f"{use[:40]!r} is no use in {name!r}; the table is of another corpus", row.line
            )
        if sense and use.removeprefix(ids) not in known:
            raise table.fault(
                f"{use!r} is no use of {term.name!r}; the table is of another word", row.line
            )
        if sense:
            given[int(use.removeprefix(ids))] = spellings.setdefault(label_key(sense), sense)
    labels |= given
    if not given or not 2 <= len(found := sorted(set(labels.values()))) <= MOST_SENSES:
        has = f"the senses {named(found)}" if given else "no sense"
        raise table.fault(
            f"has {has}; fill in the column 'sense' with 2 to {MOST_SENSES} different ones"
        )
    results.run(database, [Labelling(name, term.name, digest_of(labels), labels=labels)])
