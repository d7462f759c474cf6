"""A word's senses as a stored analysis, with their shares under any design."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from wordstab.arrays import Offsets
from wordstab.compute.texts.asking import Texts
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.measures.contexts import each_use
from wordstab.compute.texts.question import Question, brief
from wordstab.compute.texts.senses.labels import stored_labels, use_id
from wordstab.compute.texts.senses.sorting import Sorted, by_groups, by_labels
from wordstab.compute.texts.senses.tables import SenseTables
from wordstab.compute.texts.terms import Term
from wordstab.compute.texts.uses import term_and_places
from wordstab.db import Database, Session
from wordstab.db.analysis import Tables, means
from wordstab.db.corpora import require_corpus
from wordstab.errors import InputError
from wordstab.values.places import documents_at

FEWEST_USES, MOST_SENSES, _ENCODED_USES = 20, 30, 1000


@dataclass(frozen=True, kw_only=True)
class Senses(Question):
    kind, version = "senses", 2

    word: str
    senses: int | None
    rename: Sequence[str] | None
    labels: dict[str, str] | None = None  # once `settled`, all that the database has, by use
    known_labels: dict[int, str] = means()

    def checked(self) -> Self:
        renames = [self.rename] if isinstance(self.rename, str) else list(self.rename or ())
        max_uses = self.max_uses or (_ENCODED_USES if self.encoder else None)
        asked = replace(
            self, words=(self.word,), labels=None, rename=renames or None, max_uses=max_uses
        )
        dict(asked._renamed())
        # Under a name that was made for it, more labels take the place of fewer.
        return replace(Question.checked(asked), may_replace=self.may_replace or self.name is None)

    def _renamed(self) -> Iterator[tuple[int, str]]:
        for each in self.rename or ():
            numbers, _, name = (part.strip() for part in each.partition("="))
            groups = [number.strip() for number in numbers.replace("+", ",").split(",")]
            if not name or not all(map(str.isdecimal, groups)):
                raise InputError(
                    f"--rename is {each!r}; give groups and a name, such as 1,3=power."
                )
            yield from ((int(group), name) for group in groups)

    def _default_name(self) -> str:
        """The user's names are part of it, so that asking without them does not lose them."""
        renamed = f"-renamed{brief(self.rename)}" if self.rename else ""
        return f"{super()._default_name()}-senses{self.senses or ''}{renamed}"

    def describe(self) -> str:
        compared = f", whose shares were compared by {self.by}" if self.by else ""
        return f"The uses of {self.word} in {self.corpus} were sorted into senses{compared}."

    def settled(self, session: Session) -> Self:
        corpus = require_corpus(session, self.corpus)
        term, _ = term_and_places(corpus.folder.load(), self.word, corpus)
        is_grouped = self.senses or self.rename
        labels = {} if is_grouped else stored_labels(session, self.corpus, term.name)
        by_id = {use_id(corpus, place): label for place, label in labels.items()}
        return replace(super().settled(session), labels=by_id or None, known_labels=labels)

    def follows_time(self, metadata: Metadata) -> bool:
        return super(Question, self).follows_time(metadata)

    def compute(self, database: Database) -> Tables:
        texts = self.texts(database, [self.corpus])
        term, places = term_and_places(texts.corpus, self.word, texts.metadata.corpora[0])
        if len(places) < (least := max(FEWEST_USES, 5 * (self.senses or 0))):
            raise InputError(
                f"{term.name!r} has {len(places)} uses, and senses need {least}; read them with "
                f"`wordstab uses`."
            )
        # One thread, so that the groups are the same on any number of cores.
        with threadpool_limits(1):
            found = self._sorted(texts, term, places)
        return SenseTables(texts, term, found, self.min_count, self.encoder, len(places)).tables()

    def _sorted(self, texts: Texts, term: Term, places: Offsets) -> Sorted:
        """From the whole corpus, so that every design has the same senses."""
        if self.max_uses:
            drawn = np.random.default_rng(0).permutation(places)[: self.max_uses]
            places = np.union1d(drawn, np.array(list(self.known_labels), np.int64))
        contexts = self.contexts(texts, places)
        describe, is_encoded = (
            partial(each_use, contexts, texts.corpus, span=term.span),
            bool(self.encoder),
        )
        if self.known_labels:
            return by_labels(describe, places, self.known_labels, is_encoded)
        documents = documents_at(texts.corpus, places)
        return by_groups(
            describe, places, documents, self.senses, dict(self._renamed()), is_encoded
        )
