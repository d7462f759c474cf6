"""What axes, similarities and associations share: their ensembles, words, name and caveats."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations
from typing import ClassVar, Self

import pyarrow as pa

from wordstab.compute.texts.asking import MIN_COUNT, Designed, Texts
from wordstab.compute.texts.axes import caveats
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.estimates import Interval, interval
from wordstab.compute.texts.axes.in_texts import OF_TEXTS, Placing, figures_in, with_differences
from wordstab.compute.texts.axes.series import Series
from wordstab.compute.texts.design import UntestableError
from wordstab.compute.texts.pooled import uses_for_a_vector
from wordstab.compute.texts.terms import Term, matches
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Tables, from_rows, means
from wordstab.db.ensembles import require_finished
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.names import check_name
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.options.arguments import as_names
from wordstab.showing.messages import log, named

MAX_SET_WORDS = 1000
_MAX_ENSEMBLES = 100

# By the name of the argument that gave them.
Sets = Mapping[str, Sequence[str]]
Terms = Mapping[str, Sequence[Term]]


@dataclass(frozen=True, kw_only=True)
class Claim(Designed):
    named_by = ("name",)
    # Each argument that gives words, and what a message calls it.
    roles: ClassVar[Mapping[str, str]]
    poles: ClassVar[Sequence[str]]  # the roles whose words make the direction

    ensemble: str  # with `by`, a corpus
    against: Sequence[str]
    min_count: int | None = None
    name: str | None
    is_named: bool = means(False)  # by the user

    @property
    def ensembles(self) -> list[str]:
        return [] if self.by else [self.ensemble, *self.against]

    @property
    def least_uses(self) -> int:
        return self.min_count or MIN_COUNT

    @property
    def scope(self) -> str:
        """The end of its sentence."""
        others = f", and compared with that in {', '.join(self.against)}" if self.against else ""
        return f"in {self.ensemble}{f' by {self.by}' if self.by else others}."

    def typed(self) -> Sets:
        given = {role: getattr(self, role) for role in self.roles}
        return {
            role: [words] if isinstance(words, str) else words
            for role, words in given.items()
            if words is not None
        }

    def checked(self) -> Self:
        """One without a name gets one from its settings."""
        asked = replace(super().checked(), against=as_names(self.against))
        if asked.by and asked.against:
            raise InputError("Give either --by, for one corpus, or --against, for ensembles.")
        ensembles = asked.ensembles
        if len(set(ensembles)) < len(ensembles):
            twice = max(ensembles, key=ensembles.count)
            raise InputError(f"{twice!r} is named twice; give --against other ensembles.")
        if len(ensembles) > _MAX_ENSEMBLES:
            raise InputError(f"Give --against up to {_MAX_ENSEMBLES - 1} times.")
        name = _default_name(asked) if self.name is None else self.name
        check_name(name)
        return replace(asked, name=name, is_named=self.name is not None)

    def settled(self, session: Session) -> Self:
        corpora = [self.ensemble] if self.by else self._series(session).corpora
        if not corpora and (self.within or self.cluster or self.where or self.min_count):
            raise InputError(
                "--within, --cluster, --where and --min-count belong to a comparison of texts; add "
                "--by, or --against an ensemble of another corpus."
            )
        return self.reading(session, corpora) if corpora else self

    def _series(self, session: Session) -> Series:
        return Series([require_finished(session, name) for name in self.ensembles])

    def inputs(self) -> list[Input]:
        own = (each for name in self.ensembles for each in aspects_of("ensemble", name, "tokens"))
        return [*own, *self.of_texts]

    def placing(self, texts: Texts, terms: Terms) -> Placing:
        raise NotImplementedError

    def require_suitable(self, sets: Sets, missing: Sets) -> None:
        raise NotImplementedError

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        """Its figures, and the caveats that only it can find."""
        raise NotImplementedError

    def _in_runs(self, series: Series) -> tuple[Sets, Sets]:
        """Each set's words that every run has, and its others. A wildcard stands for its words."""
        vocabulary, sets, missing = dict.fromkeys(series.words, 0), {}, {}
        for role, words in self.typed().items():
            found = {
                word: matches(word, vocabulary, series.ensembles[0].language) for word in words
            }
            sets[role] = list(dict.fromkeys(chain(*found.values())))
            missing[role] = [word for word in found if not found[word]]
        self._require_words(sets, missing, f"in every run of {series.described}")
        return sets, missing

    def _in_texts(self, texts: Texts, typed: Sets) -> tuple[Terms, Sets]:
        """Each set's terms, and its words that the texts lack. Those of a pole need a vector."""
        terms, missing = {}, {}
        for role, words in typed.items():
            found, missing[role] = texts.listed(words)
            least = uses_for_a_vector(texts.corpus) if role in self.poles else 0
            terms[role] = [it for it in found if texts.counts[it.slots[0]].max() >= least]
            missing[role] += [it.name for it in found if it not in terms[role]]
        return terms, missing

    def _require_words(self, sets: Sets, missing: Sets, where: str) -> None:
        for role in (role for role in sets if not sets[role]):
            lacking = f" ({named(missing[role])})" if missing[role] else ""
            raise InputError(
                f"No word of {self.roles[role]} is {where}{lacking}; give words with commas "
                "between them, or a file with one a line."
            )
        self.require_suitable(sets, missing)

    def require_apart(self, sets: Sets) -> None:
        for role, words in sets.items():
            if len(words) > MAX_SET_WORDS:
                raise InputError(
                    f"There are {len(words):,} words in {self.roles[role]}; "
                    f"give up to {MAX_SET_WORDS:,}."
                )
        for first, second in combinations(sets, 2):
            if both := sorted(set(sets[first]) & set(sets[second])):
                pair = f"{self.roles[first]} and {self.roles[second]}"
                raise InputError(f"T{pair[1:]} both have {named(both)}; keep each word in one.")

    def compute(self, database: Database) -> Tables:
        if self.by:
            texts, where = (
                self.texts(database, [self.ensemble]),
                f"common enough in {self.ensemble!r}",
            )
            terms, missing = self._in_texts(texts, self.typed())
            sets: Sets = {role: [term.name for term in terms[role]] for role in terms}
            self._require_words(sets, missing, where)
            rows = figures_in(texts, self.placing(texts, terms), self.least_uses)
            found = list(caveats.of_design(texts))
        else:
            with database.read() as session:
                series = self._series(session)
                found = list(caveats.of_series(session, series))
            (sets, missing), where = self._in_runs(series), f"in every run of {series.described}"
            figures, own = self.measure(database, series, sets)
            rows, found = [row for each in figures for row in each.to_pylist()], found + own
            pairs = [self._between(database, series, it, sets, found) for it in series.corpora[1:]]
            rows = with_differences(rows, pairs)
        if absent := [word for words in missing.values() for word in words]:
            found.append(Caveat(caveats.LEFT_OUT, f"Left out, as not {where}: {named(absent)}."))
            log.warning(found[-1].sentence)
        given = [
            {"role": role, "place": place, "word": word, "is_used": place <= len(sets[role])}
            for role in sets
            for place, word in enumerate([*sets[role], *missing[role]], 1)
        ]
        noted = [{"place": at, **it._asdict()} for at, it in enumerate(dict.fromkeys(found), 1)]
        return {
            "figures": from_rows(rows),
            "given_words": from_rows(given),
            "caveats": from_rows(noted),
        }

    def _between(
        self, database: Database, series: Series, other: str, sets: Sets, found: list[Caveat]
    ) -> list[Row]:
        """The figures of the first corpus's texts against another's. It adds to the caveats."""
        try:
            texts = replace(self, groups=(series.corpora[0], other)).texts(database, series.corpora)
            terms = self._in_texts(texts, sets)[0]
            if not all(terms.values()):
                raise UntestableError("The words of a set are too rare in the texts.")
            rows = figures_in(texts, self.placing(texts, terms), self.least_uses)
        except UntestableError as error:
            log.warning("%s", error)
            found.append(Caveat("not tested", f"There is too little text to test {other!r}."))
            return []
        found += caveats.of_design(texts)
        return rows


@dataclass(frozen=True)
class Answer:
    """A claim's tables, in the forms that its Python function returns."""

    name: str | None  # None if it could not be stored
    first: Ensemble | None  # None if it is about one corpus
    tables: Mapping[str, list[Row]]

    @cached_property
    def is_compared(self) -> bool:
        return any(row["place"] > 1 for row in self.tables["figures"])

    @property
    def caveats(self) -> list[Row]:
        return [{key: row[key] for key in Caveat._fields} for row in self.tables["caveats"]]

    @property
    def missing(self) -> list[str]:
        return [row["word"] for row in self.tables["given_words"] if not row["is_used"]]

    def words(self, role: str) -> list[str]:
        rows = self.tables["given_words"]
        return [row["word"] for row in rows if row["role"] == role and row["is_used"]]

    def figures(self, measure: str) -> list[Row]:
        return [row for row in self.tables["figures"] if row["measure"] == measure]

    def beside(self, figure: Row, measures: Sequence[str]) -> Row:
        """These other figures of its ensemble."""
        own = (row for row in self.tables["figures"] if row["place"] == figure["place"])
        return {row["measure"]: row["value"] for row in own if row["measure"] in measures}

    def interval(self, figure: Row, limit: float) -> Interval:
        if self.first:
            return interval(figure["run_values"], -limit, limit)
        return Interval(figure["value"], figure["low"], figure["high"], None, None, [])

    def shown(self, figure: Row, value: str, **renamed: str) -> Row:
        """A figure with the columns that its view has, where its value goes by this name."""
        names = {value: "value", "std_error": "std_error", "low": "low", "high": "high"}
        if self.is_compared:
            names |= {name.replace("matched_value", f"matched_{value}"): name for name in OF_TEXTS}
        row = {"ensemble": figure["ensemble"] if self.first else None, "side": figure["ensemble"]}
        if figure.get("word"):
            row["word"] = figure["word"]
        row |= {name: figure.get(stored) for name, stored in (names | renamed).items()}
        return row | {"caveats": list(dict.fromkeys(it["caveat"] for it in self.tables["caveats"]))}


def ask(claim: Claim, db: DatabasePath) -> Answer:
    """One that the user did not name is stored only if that is possible."""
    database = Database(db)
    tables, is_stored = results.answer(database, claim, must_store=claim.is_named)
    with database.read() as session:
        first = None if claim.by else require_finished(session, claim.ensemble)
    rows: dict[str, list[Row]] = {
        name: each.to_pylist() if each else [] for name, each in tables.items()
    }
    return Answer(claim.name if is_stored else None, first, rows)


def _default_name(claim: Claim) -> str:
    """Such as he-she-3f2a1c. The digits tell apart those that differ in anything else."""
    firsts = [words[0] for words in list(claim.typed().values())[:2] if words]
    digest = hashlib.sha256(json.dumps([claim.kind, claim.settings()]).encode()).hexdigest()
    readable = (re.sub(r"[\0-/:-@\[-^`{-\x9f\ud800-\udfff]", "", word)[:30] for word in firsts)
    return "-".join([*filter(None, readable), digest[:6]])
