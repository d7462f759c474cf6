"""What a contrast and a timeline have in common as stored analyses."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Annotated, Self

import numpy as np

from wordstab.arrays import Counts, EncodedCorpus, Mask, Space
from wordstab.compute.explaining.paraphrases.analysis import locate
from wordstab.compute.texts.columns import Column, Metadata
from wordstab.compute.texts.design import Design, UntestableError, design_of
from wordstab.compute.texts.division import Division
from wordstab.compute.texts.encoded import encoded_contexts, uses_to_encode
from wordstab.compute.texts.pooled import load_together, pooled_space, shared_documents
from wordstab.compute.texts.statistics.contexts import GivenContexts
from wordstab.compute.texts.statistics.examining import Finding, testable_words
from wordstab.compute.texts.tables import Outcome
from wordstab.compute.texts.work import WordsTask
from wordstab.compute.training.text import word_counts
from wordstab.compute.workers.pool import job_count, running
from wordstab.compute.workers.torch_pool import require_extra
from wordstab.db import Database, Session
from wordstab.db.analysis import Analysis, Tables, means
from wordstab.db.corpora import require_corpus
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.names import MAX_NAME_LENGTH, check_name
from wordstab.db.records import Corpus
from wordstab.errors import InputError
from wordstab.options.annotations import check_range
from wordstab.options.arguments import as_names
from wordstab.options.settings import flag
from wordstab.showing.messages import named
from wordstab.system.processes import check_jobs
from wordstab.values.columns import column_name
from wordstab.values.word_lists import WITH_COMMAS, as_typed, look_up

log = logging.getLogger(__name__)

Values = str | float | Annotated[Iterable[str | float | date], WITH_COMMAS]

MIN_COUNT, MAX_USES = 20, 400
_MOST_ENCODED_WORDS = 1000
_NOTABLE_SHARE = 0.05  # of a corpus, that the other has too
_TOKENS_A_TASK = 2_000_000  # whose places a worker holds at once
_BYTES_A_WORKER = 500e6


def as_texts(values: Values | None) -> tuple[str, ...] | None:
    """One string is a list with commas."""
    if values is None:
        return None
    items = values if isinstance(values, Iterable) else [values]
    items = as_typed(items) if isinstance(items, str) else items
    return tuple(text for item in items if (text := str(item).strip()))


@dataclass(frozen=True, kw_only=True)
class Question(Analysis):
    named_by = ("name",)

    name: str | None
    corpus: str
    by: str | None
    other: str | None = None
    groups: tuple[str, ...] | None = None
    breaks: tuple[str, ...] | None = None
    step: str | None = None
    within: tuple[str, ...] | None = None
    cluster: str | None = None
    min_count: int = MIN_COUNT
    words: tuple[str, ...] | None = None
    encoder: str | None = None  # once `checked`, its name, which is published and so is no path
    max_uses: int | None = None
    encoder_files: str | None = None
    encoder_source: str = means("")
    columns: Sequence[Input] = means(())  # those of the metadata that it reads
    device: str | None = means()
    jobs: int | None = means()
    scheduler: str | None = means()

    def divide(self, metadata: Metadata) -> tuple[Column, Division]:
        raise NotImplementedError

    def checked(self) -> Self:
        """With its name, unless an option makes no sense."""
        check_jobs(self.jobs)
        words = as_texts(self.words)
        asked = replace(
            self,
            groups=as_texts(self.groups),
            breaks=as_texts(self.breaks),
            step=None if self.step is None else str(self.step),
            within=tuple(as_names(self.within)) or None,
            words=words and tuple(sorted(set(words))),
        )
        for setting in ("groups", "breaks", "words"):
            if getattr(asked, setting) == ():
                raise InputError(f"{flag(setting)} is empty; give a list with commas.")
        check_range("--min-count", self.min_count, 2, 10**9)
        check_range("--max-uses", self.max_uses, 10, 10**9)
        if self.encoder is None and (self.max_uses or self.device):
            raise InputError(
                "--max-uses and --device belong to --encoder; add it, or leave them out."
            )
        if self.encoder is not None:
            if not 0 < len(words or ()) <= _MOST_ENCODED_WORDS:
                raise InputError(
                    f"An encoder is too slow for every word; list up to {_MOST_ENCODED_WORDS:,} "
                    "with --words."
                )
            encoder, source, digest = locate(self.encoder)
            asked = replace(asked, encoder=encoder, encoder_source=source, encoder_files=digest)
            asked = replace(asked, max_uses=self.max_uses or MAX_USES)
        name = asked._default_name() if self.name is None else self.name
        check_name(name)
        return replace(asked, name=name)

    def _default_name(self) -> str:
        """It shows the settings, so that another design never takes this one's place."""
        parts = [self.corpus, self.other or str(self.by).lower(), *(self.groups or ())]
        for setting in ("breaks", "step", "within", "cluster"):
            if value := getattr(self, setting):
                parts += [setting, *([value] if isinstance(value, str) else value)]
        if self.min_count != MIN_COUNT:
            parts.append(f"mincount{self.min_count}")
        if self.encoder:
            parts.append(Path(self.encoder).name)
            if self.max_uses != MAX_USES:
                parts.append(f"uses{self.max_uses}")
        if self.words:
            parts += self.words if len(self.words) <= 3 else [f"words{_brief(self.words)}"]
        name = "-".join(parts)
        return name if len(name) <= MAX_NAME_LENGTH else f"{name[:100]}-{_brief(name)}"

    @property
    def corpus_names(self) -> list[str]:
        return [self.corpus, *filter(None, [self.other])]

    def settled(self, session: Session) -> Self:
        given = list(filter(None, [self.by, self.cluster, *(self.within or ())]))
        names = [column_name(name) for each in given for name in (each, each.rpartition(":")[0])]
        rows = session.select(
            "document_columns", corpus=self.corpus_names, column_name=names or [""]
        )
        columns = [Input("corpus", row["corpus"], f"column {row['column_name']}") for row in rows]
        return replace(self, columns=columns)

    def inputs(self) -> list[Input]:
        texts = (aspects_of("corpus", name, "language") for name in self.corpus_names)
        return [*chain.from_iterable(texts), *self.columns]

    def compute(self, database: Database) -> Tables:
        return self.outcome(database).tables()

    def outcome(self, database: Database) -> Outcome:
        with database.read() as session:
            corpora = [require_corpus(session, name) for name in self.corpus_names]
            common = session.rows(
                "change/function_words", corpus_ids=[it.corpus_id for it in corpora]
            )
            metadata = Metadata(session, corpora)
        for each in corpora:
            each.folder.check(each.tokens_digest)
        design = design_of(metadata, *self.divide(metadata), self.within or (), self.cluster)
        corpus = load_together([each.folder for each in corpora])
        counts = word_counts(corpus)
        listed, warnings = self._listed(corpus, corpora[0].language)
        words = self._testable(corpus, design, listed)

        left_out = {row["word"] for row in common}
        is_content = np.array([word not in left_out for word in corpus.words])
        findings = self._examine(database, corpora, corpus, design, words, counts, is_content)
        if not findings:
            raise UntestableError(
                "This design cannot detect anything: no word is used by two documents or clusters "
                "on each side that can be compared. Add text, or give a coarser --within."
            )
        if untested := sorted(set(listed or ()) - {each.word for each in findings}):
            warnings.append(
                f"Too few uses to test, at --min-count {self.min_count}: "
                f"{named([corpus.words[word] for word in untested])}."
            )
        shared = shared_documents(*(each.folder.load() for each in corpora)) if self.other else 0
        if shared > _NOTABLE_SHARE:
            warnings.append(
                f"{self.corpus!r} and {self.other!r} hold some of the same documents "
                f"({shared:.0%} of the smaller), which hides differences."
            )
        return Outcome(
            is_listed=bool(self.words),
            min_count=self.min_count,
            encoder=self.encoder,
            max_uses=self.max_uses,
            metadata=metadata,
            corpus=corpus,
            counts=counts,
            design=design,
            findings=findings,
            untested=untested,
            warnings=warnings,
        )

    def _listed(
        self, corpus: EncodedCorpus, language: str | None
    ) -> tuple[list[int] | None, list[str]]:
        if self.words is None:
            return None, []
        ids = {word: number for number, word in enumerate(corpus.words)}
        found, missing = look_up(self.words, ids, language)
        absent = f"Not in {' or '.join(map(repr, self.corpus_names))}: {named(missing)}"
        if not found:
            raise InputError(f"{absent}; `wordstab uses {self.corpus} WORD` says why.")
        return [ids[word] for word in found], [f"{absent}."] if missing else []

    def _testable(
        self, corpus: EncodedCorpus, design: Design, listed: list[int] | None
    ) -> list[int]:
        is_testable = testable_words(corpus, design.layout, design.division.parts, self.min_count)
        words = [word for word in listed or range(len(corpus.words)) if is_testable[word]]
        if not words:
            needs = f"{self.min_count} times on each side"
            raise UntestableError(
                f"{'None of the --words is' if listed else 'No word is'} used "
                f"{f'{2 * self.min_count} times' if design.layout.question == 'time' else needs}; "
                "lower --min-count, or add text."
            )
        return words

    def _examine(
        self,
        database: Database,
        corpora: Sequence[Corpus],
        corpus: EncodedCorpus,
        design: Design,
        words: list[int],
        counts: Counts,
        is_content: Mask,
    ) -> list[Finding]:
        vectors: Space | GivenContexts
        if self.encoder and self.max_uses:
            require_extra("--encoder", "torch", "transformers")
            places = uses_to_encode(corpus, design, words, self.max_uses)
            model = self.encoder, self.encoder_source, self.encoder_files
            vectors = encoded_contexts(database, corpora, places, model, self.device, self.jobs)
        else:
            vectors = pooled_space(database, corpora, self.scheduler)
        jobs = job_count(self.jobs, 0 if self.scheduler else _BYTES_A_WORKER)
        count = min(jobs * ceil(counts[words].sum() / _TOKENS_A_TASK / jobs), len(words))
        words = sorted(words, key=lambda word: -counts[word])
        whole = WordsTask(
            words=words,
            all_words=len(words),
            is_listed=bool(self.words),
            folders=[each.folder for each in corpora],
            vectors=vectors,
            layout=design.layout,
            parts=design.division.parts,
            counts=counts,
            is_content=is_content,
        )
        tasks = [replace(whole, words=words[first::count]) for first in range(count)]
        with (
            database.files.scratch() as scratch,
            running(
                "Testing words",
                tasks,
                scratch,
                self.jobs or (None if self.scheduler else jobs),
                self.scheduler,
            ) as finished,
        ):
            return sorted((each for _, found in finished for each in found), key=lambda it: it.word)


def _brief(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:6]
