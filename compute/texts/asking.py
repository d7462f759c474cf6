"""The one way to ask about texts: a design's settings, and the texts as it lays them out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from math import ceil
from typing import Annotated, Any, Self

import numpy as np

from wordstab.arrays import Counts, Doubles, EncodedCorpus, Space
from wordstab.compute.texts.columns import Column, Metadata
from wordstab.compute.texts.copies import without_copies
from wordstab.compute.texts.design import NONE, WHOLE, Design, UntestableError, design_of
from wordstab.compute.texts.division import Division, along_trend, by_names, by_periods, over_time
from wordstab.compute.texts.examining import Examination, Finding
from wordstab.compute.texts.measures.interface import Measure, Test
from wordstab.compute.texts.pooled import load_together, pooled_space
from wordstab.compute.texts.statistics import verdicts
from wordstab.compute.texts.terms import Term, terms_of
from wordstab.compute.texts.work import WordsTask
from wordstab.compute.training.text import word_counts
from wordstab.compute.workers.pool import running
from wordstab.db import Database, Session
from wordstab.db.analysis import Analysis, means
from wordstab.db.corpora import require_corpus
from wordstab.db.inputs import Input, aspects_of
from wordstab.errors import InputError
from wordstab.options.arguments import as_names
from wordstab.options.settings import flag
from wordstab.values.columns import column_name
from wordstab.values.word_lists import WITH_COMMAS, as_typed

Values = str | float | Annotated[Iterable[str | float | date], WITH_COMMAS]

MIN_COUNT = 20
# Each task passes over the whole corpus, so only its memory makes for more than a few.
_WORDS_A_TASK, _FEW_TASKS, _TOKENS_A_TASK = 500, 16, 4_000_000
_BYTES_A_WORKER = 500e6


def as_texts(values: Values | None) -> tuple[str, ...] | None:
    """One string is a list with commas."""
    if values is None:
        return None
    items = values if isinstance(values, Iterable) else [values]
    items = as_typed(items) if isinstance(items, str) else items
    return tuple(text for item in items if (text := str(item).strip()))


@dataclass(frozen=True, kw_only=True)
class Designed(Analysis):
    """An analysis that may compare documents. Without a `by`, its corpora are the groups."""

    by: str | None = None
    groups: tuple[str, ...] | None = None
    breaks: tuple[str, ...] | None = None
    step: str | None = None
    within: tuple[str, ...] | None = None
    cluster: str | None = None
    where: str | None = None
    per: str | None = None
    of_texts: Sequence[Input] = means(())  # what it reads of its corpora
    jobs: int | None = means()
    scheduler: str | None = means()

    def checked(self) -> Self:
        asked = replace(
            self,
            groups=as_texts(self.groups),
            breaks=as_texts(self.breaks),
            step=None if self.step is None else str(self.step),
            within=tuple(as_names(self.within)) or None,
            where=self.where or None,
        )
        for setting in ("groups", "breaks"):
            if getattr(asked, setting) == ():
                raise InputError(f"{flag(setting)} is empty; give a list with commas.")
        if sum(each is not None for each in (self.groups, self.breaks, self.step)) > 1:
            raise InputError("Give only one of --groups, --breaks and --step.")
        if not self.by and (self.groups or self.breaks or self.step):
            raise InputError("--groups, --breaks and --step divide a column; name it with --by.")
        return asked

    def reading(self, session: Session, corpora: Sequence[str]) -> Self:
        """With its inputs. A design that is left to be chosen depends on every column."""
        rows = session.select("document_columns", corpus=list(corpora))
        if self.cluster and NONE in map(column_name, self.within or ()) and not self.where:
            given = list(filter(None, [self.by, self.cluster, self.per, *(self.within or ())]))
            names = {column_name(name) for it in given for name in (it, it.rpartition(":")[0])}
            rows = [row for row in rows if row["column_name"] in names]
        inputs = [each for name in corpora for each in aspects_of("corpus", name, "language")]
        inputs += [Input("corpus", row["corpus"], f"column {row['column_name']}") for row in rows]
        return replace(self, of_texts=inputs)

    def divided(self, metadata: Metadata, is_timeline: bool) -> tuple[Column, Division]:
        if self.by is None:
            names = [each.name for each in metadata.corpora]
            codes = np.repeat(np.arange(len(names)), [it.documents for it in metadata.corpora])
            column = metadata.chosen(
                Column("corpus" if names[1:] else WHOLE, names, codes), self.where
            )
            return column, by_names(column, self.groups)
        column = metadata.chosen(metadata.column(self.by, "--by"), self.where)
        if is_timeline:
            return column, over_time(column, metadata.tokens, self.breaks, self.step)
        if self.breaks or self.step:
            return column, by_periods(column, metadata.tokens, self.breaks, self.step)
        if self.groups:
            return column, by_names(column, self.groups)
        column.require_sure()
        return column, along_trend(column) if column.ordered else by_names(column)

    def follows_time(self, metadata: Metadata) -> bool:
        """Unless its kind says otherwise, wherever numbers or dates make more than two periods."""
        column = metadata.column(self.by, "--by") if self.by and not self.groups else None
        if not column or not (column.ordered or self.breaks or self.step):
            return False
        return len(self.divided(metadata, True)[1].labels) > 2

    def texts(self, database: Database, names: Sequence[str]) -> "Texts":
        with database.read() as session:
            metadata = Metadata(session, [require_corpus(session, name) for name in names])
        by, division = self.divided(metadata, self.follows_time(metadata))
        for each in metadata.corpora:
            each.folder.check(each.tokens_digest)
        corpus = load_together([each.folder for each in metadata.corpora])
        notes: list[str] = []
        if not self.by and len(division.labels) == 2:
            division, notes = without_copies(corpus, division)
        design = design_of(
            metadata, corpus, by, division, self.within or (), self.cluster, self.per
        )
        design.warnings.extend(notes)
        return Texts(self, database, metadata, corpus, design)


@dataclass(frozen=True)
class Texts:
    """The corpora of a question, in a row."""

    asked: Designed
    database: Database
    metadata: Metadata
    corpus: EncodedCorpus
    design: Design

    @cached_property
    def counts(self) -> Counts:
        return word_counts(self.corpus)

    @cached_property
    def space(self) -> Space:
        return pooled_space(self.database, self.metadata.corpora, self.asked.scheduler)

    @cached_property
    def content_shares(self) -> Doubles:
        """Each word's share of the tokens, or 0 if it is no content word."""
        with self.database.read() as session:
            ids = [each.corpus_id for each in self.metadata.corpora]
            common = {row["word"] for row in session.rows("change/function_words", corpus_ids=ids)}
        is_content = [word not in common for word in self.corpus.words]
        return np.asarray(is_content * self.counts / self.counts.sum())

    def listed(self, typed: Sequence[str]) -> tuple[list[Term], list[str]]:
        """The terms that the corpora have, and those that they lack."""
        return terms_of(typed, self.corpus.words, self.metadata.corpora[0].language)

    def words_with(self, uses: int) -> list[Term]:
        chosen = np.flatnonzero(self.counts >= uses).tolist()
        return [Term(self.corpus.words[word], [[word]]) for word in chosen]

    def examined(
        self, measure: Measure, terms: Sequence[Term], min_count: int, **wanted: Any
    ) -> list[Finding]:
        """Those terms of which the design can say something: one at least. See `Examination`."""
        design, jobs, scheduler = self.design, self.asked.jobs, self.asked.scheduler
        shuffles = verdicts.shuffle_count(len(terms))
        examination = Examination(
            measure=measure,
            test=Test(design.layout, design.division.parts, min_count, shuffles),
            words=len(terms),
            shares=self.content_shares,
            per=design.per.codes if design.per else None,
            **wanted,
        )
        # The tasks do not depend on --jobs, and so no number does.
        uses = {term.name: self.counts[term.slots[0]].sum() for term in terms}
        count = min(ceil(len(terms) / _WORDS_A_TASK), _FEW_TASKS)
        count = max(count, ceil(sum(uses.values()) / _TOKENS_A_TASK))
        count = 1 if measure.is_of_all_terms else min(count, len(terms))
        terms = sorted(terms, key=lambda term: -uses[term.name])
        folders = [each.folder for each in self.metadata.corpora]
        tasks = [
            WordsTask(examination, folders, terms[n::count], self.corpus) for n in range(count)
        ]
        needs = {"bytes_each": _BYTES_A_WORKER, "frees_gil": True}
        with (
            self.database.files.scratch() as scratch,
            running("Testing words", tasks, scratch, jobs, scheduler, **needs) as finished,
        ):
            findings = [each for _, found in finished for each in found]
        if not findings:
            raise design.untestable(
                f"no word has {min_count} uses and several documents or clusters on each side that "
                "can be compared. Add text, lower --min-count, or give a coarser --within."
            )
        return sorted(findings, key=lambda each: each.term.name)

    def require_uses(self, terms: Sequence[Term], least: int, which: str) -> None:
        """Before any training, which a slip should not cost."""
        if all(self.counts[term.slots[0]].sum() < least for term in terms):
            raise UntestableError(f"{which} used {least} times; lower --min-count, or add text.")
