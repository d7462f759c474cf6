"""What a contrast and a timeline have in common as stored analyses."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from wordstab.arrays import Offsets
from wordstab.compute.texts.asking import MIN_COUNT, Designed, Texts, as_texts
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.encoded import encoded_contexts, uses_to_encode
from wordstab.compute.texts.measures.contexts import Change, Contexts, WindowContexts
from wordstab.compute.texts.measures.frequency import Frequency
from wordstab.compute.texts.measures.interface import Measure
from wordstab.compute.texts.tables import Outcome
from wordstab.compute.texts.terms import Term
from wordstab.compute.workers.torch_pool import require_extra
from wordstab.db import Database, Session
from wordstab.db.analysis import Tables, means
from wordstab.db.inputs import Input
from wordstab.db.names import MAX_NAME_LENGTH, check_name
from wordstab.errors import InputError
from wordstab.showing.messages import named

MeasureName = Literal["context", "frequency"]

MAX_USES = 400
_MOST_ENCODED_WORDS = 1000


@dataclass(frozen=True, kw_only=True)
class Question(Designed):
    named_by = ("name",)

    name: str | None
    corpus: str
    other: str | None = None
    measure: MeasureName | None = None  # once `checked`, None for contexts
    min_count: int = MIN_COUNT
    words: tuple[str, ...] | None = None
    encoder: str | None = None  # once `checked`, its name, which is published and so is no path
    max_uses: int | None = None
    encoder_files: str | None = None
    encoder_source: str = means("")
    device: str | None = means()

    def checked(self) -> Self:
        """With its name, unless an option makes no sense."""
        words = as_texts(self.words)
        if words == ():
            raise InputError("--words is empty; give a list with commas.")
        measure = None if self.measure == "context" else self.measure
        asked = replace(
            super().checked(), measure=measure, words=words and tuple(sorted(set(words)))
        )
        if self.encoder is None and (self.max_uses or self.device):
            raise InputError(
                "--max-uses and --device belong to --encoder; add it, or leave them out."
            )
        if self.encoder is not None:
            if measure:
                raise InputError("An encoder reads contexts; leave out --encoder or --measure.")
            if not 0 < len(words or ()) <= _MOST_ENCODED_WORDS:
                raise InputError(
                    f"An encoder is too slow for every word; list up to {_MOST_ENCODED_WORDS:,} "
                    "with --words."
                )
            from wordstab.compute.explaining.paraphrases.analysis import locate

            encoder, source, digest = locate(self.encoder)
            asked = replace(asked, encoder=encoder, encoder_source=source, encoder_files=digest)
            asked = replace(asked, max_uses=self.max_uses or MAX_USES)
        name = asked._default_name() if self.name is None else self.name
        check_name(name)
        return replace(asked, name=name)

    def _default_name(self) -> str:
        """It shows the settings, so that another design never takes this one's place."""
        parts = [self.corpus, *filter(None, [self.other or (self.by and self.by.lower())])]
        parts += [*(self.groups or ()), *filter(None, [self.measure])]
        for setting in ("breaks", "step", "within", "cluster", "per"):
            if value := getattr(self, setting):
                parts += [setting, *([value] if isinstance(value, str) else value)]
        if self.where:
            parts.append(f"where{brief(self.where)}")
        if self.min_count != MIN_COUNT:
            parts.append(f"mincount{self.min_count}")
        if self.encoder:
            parts.append(Path(self.encoder).name)
            if self.max_uses != MAX_USES:
                parts.append(f"uses{self.max_uses}")
        if self.words:
            are_plain = len(self.words) <= 3 and not {" ", "*"} & set("".join(self.words))
            parts += self.words if are_plain else [f"words{brief(self.words)}"]
        name = "-".join(parts)
        return name if len(name) <= MAX_NAME_LENGTH else f"{name[:100]}-{brief(name)}"

    @property
    def corpus_names(self) -> list[str]:
        return [self.corpus, *filter(None, [self.other])]

    @property
    def measured(self) -> str:
        return "frequencies" if self.measure else "contexts"

    def settled(self, session: Session) -> Self:
        return self.reading(session, self.corpus_names)

    def inputs(self) -> list[Input]:
        return list(self.of_texts) or [Input("corpus", name) for name in self.corpus_names]

    def follows_time(self, metadata: Metadata) -> bool:
        return self.kind == "timeline"

    def compute(self, database: Database) -> Tables:
        return self.outcome(database).tables()

    def outcome(self, database: Database, **wanted: bool) -> Outcome:
        texts, least = self.texts(database, self.corpus_names), self.min_count
        needed = least if self.measure else 2 * least
        terms, warnings = self._listed(texts) if self.words else (texts.words_with(needed), [])
        texts.require_uses(terms, needed, "None of the --words is" if self.words else "No word is")
        measure: Measure = Frequency(texts.metadata.tokens)
        if not self.measure:
            most = self.max_uses
            contexts = self.contexts(
                texts, uses_to_encode(texts.corpus, texts.design, terms, most) if most else None
            )
            measure = Change(contexts, contexts.typical(texts.corpus, texts.design.layout))
        findings = texts.examined(measure, terms, least, is_listed=bool(self.words), **wanted)
        tested = {each.term.name for each in findings}
        if untested := [term for term in terms if self.words and term.name not in tested]:
            names = named([term.name for term in untested])
            warnings.append(
                f"Too few uses to test, with {least} needed on a side and not all alike: {names}."
            )
        return Outcome(
            texts=texts,
            measure=measure,
            is_listed=bool(self.words),
            min_count=least,
            encoder=self.encoder,
            max_uses=self.max_uses,
            findings=findings,
            untested=untested,
            warnings=warnings,
        )

    def _listed(self, texts: Texts) -> tuple[list[Term], list[str]]:
        """The terms of `words`, and a warning if some are missing."""
        found, missing = texts.listed(self.words or ())
        absent = f"Not in {' or '.join(map(repr, self.corpus_names))}: {named(missing)}"
        if not found:
            raise InputError(f"{absent}; `wordstab uses {self.corpus} WORD` says why.")
        return found, [f"{absent}."] if missing else []

    def contexts(self, texts: Texts, places: Offsets | None) -> Contexts:
        """An encoder reads just these places."""
        if not self.encoder or places is None:
            return WindowContexts.of(texts.corpus, texts.counts, texts.space)
        require_extra("--encoder", "torch", "transformers")
        model, corpora = (
            (self.encoder, self.encoder_source, self.encoder_files),
            texts.metadata.corpora,
        )
        return encoded_contexts(texts.database, corpora, places, model, self.device, self.jobs)


def brief(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:6]
