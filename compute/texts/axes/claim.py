"""What axes, similarities and associations share: their ensembles, words, name and caveats."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, ClassVar, Self

import pyarrow as pa
import pyarrow.compute as pc

from wordstab.compute.texts.axes import caveats
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.matching import matched_runs
from wordstab.compute.texts.axes.series import LIKE_SIZES, Series, Side
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Analysis, Tables, from_rows, means
from wordstab.db.ensembles import require_finished
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.names import check_name
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.options.arguments import as_names
from wordstab.showing.messages import named
from wordstab.system.processes import check_jobs
from wordstab.values.word_lists import look_up

log = logging.getLogger(__name__)

MAX_SET_WORDS = 1000
_MAX_ENSEMBLES = 100
_DIFFERENCES = (
    "difference", "difference_std_error", "difference_low", "difference_high", "p_value", "q_value"
)  # fmt: skip

# By the name of the argument that gave them.
Sets = Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Claim(Analysis):
    named_by = ("name",)
    # Each argument that gives words, and what a message calls it.
    roles: ClassVar[Mapping[str, str]]

    ensemble: str
    against: Sequence[str]
    match_sizes: bool
    name: str | None
    is_named: bool = means(False)  # by the user
    jobs: int | None = means()
    scheduler: str | None = means()

    @property
    def ensembles(self) -> list[str]:
        return [self.ensemble, *self.against]

    @property
    def scope(self) -> str:
        """The end of its sentence."""
        others = f", and compared with that in {', '.join(self.against)}" if self.against else ""
        return f"in {self.ensemble}{others}."

    def typed(self) -> Sets:
        given = {role: getattr(self, role) for role in self.roles}
        return {
            role: [words] if isinstance(words, str) else words
            for role, words in given.items()
            if words is not None
        }

    def checked(self) -> Self:
        """One without a name gets one from its settings."""
        check_jobs(self.jobs)
        asked = replace(self, against=as_names(self.against), is_named=self.name is not None)
        ensembles = asked.ensembles
        if len(set(ensembles)) < len(ensembles):
            twice = max(ensembles, key=ensembles.count)
            raise InputError(f"{twice!r} is named twice; give --against other ensembles.")
        if len(ensembles) > _MAX_ENSEMBLES:
            raise InputError(f"Give --against up to {_MAX_ENSEMBLES - 1} times.")
        name = _default_name(asked) if self.name is None else self.name
        check_name(name)
        return replace(asked, name=name)

    def inputs(self) -> list[Input]:
        return [each for name in self.ensembles for each in aspects_of("ensemble", name, "tokens")]

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        """Its figures, and the caveats that only it can find."""
        raise NotImplementedError

    def known_words(self, series: Series) -> tuple[Sets, Sets]:
        """Each set's words that every run has, and its others, or an error if they do not suit."""
        vocabulary, sets, missing = set(series.words), {}, {}
        language = series.sides[0].ensemble.language
        for role, words in self.typed().items():
            sets[role], missing[role] = look_up(words, vocabulary, language)
            if not sets[role]:
                lacking = f" ({named(missing[role])})" if missing[role] else ""
                raise InputError(
                    f"No word of {self.roles[role]} is in every run of {series.described}"
                    f"{lacking}; give words with commas between them, or a file with one a line."
                )
        return sets, missing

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
        with database.read() as session:
            series = Series([Side(require_finished(session, name)) for name in self.ensembles])
        sets, missing = self.known_words(series)  # first, so that a slip costs no training
        if self.match_sizes and series.noise == "texts":
            series = self._matched(database, series)
            sets, missing = self.known_words(series)
        with database.read() as session:
            found = list(caveats.of_series(session, series))
        if absent := [word for words in missing.values() for word in words]:
            sentence = f"Left out, since not every run of {series.described} has them"
            found.append(Caveat(caveats.LEFT_OUT, f"{sentence}: {named(absent)}."))
            log.warning(found[-1].sentence)
        with database.read() as session:
            used = list(dict.fromkeys(word for words in sets.values() for word in words))
            found += caveats.of_frequencies(session, series, used)
        figures, own = self.measure(database, series, sets)
        given = [
            {"role": role, "place": place, "word": word, "is_used": place <= len(sets[role])}
            for role in sets
            for place, word in enumerate([*sets[role], *missing[role]], 1)
        ]
        noted = [{"place": at, **each._asdict()} for at, each in enumerate(found + own, 1)]
        return {
            "figures": pa.concat_tables(figures, promote_options="permissive"),
            "given_words": from_rows(given),
            "caveats": from_rows(noted),
        }

    def _matched(self, database: Database, series: Series) -> Series:
        sizes = [each.corpus.tokens for each in series.ensembles if each.corpus]
        least = min(sizes)
        sides = [
            Side(it, matched_runs(database, it, least, self.jobs, self.scheduler), least / size)
            if size > LIKE_SIZES * least
            else Side(it)
            for it, size in zip(series.ensembles, sizes, strict=True)
        ]
        return Series(sides) if any(side.matched for side in sides) else series


@dataclass(frozen=True)
class Answer:
    """A claim's tables, in the forms that its Python function returns."""

    name: str | None  # None if it could not be stored
    first: Ensemble
    tables: Tables

    def _rows(self, table: str) -> list[Row]:
        rows = self.tables[table]
        return rows.to_pylist() if rows else []

    @property
    def caveats(self) -> list[Row]:
        return [{key: row[key] for key in Caveat._fields} for row in self._rows("caveats")]

    @property
    def missing(self) -> list[str]:
        return [row["word"] for row in self._rows("given_words") if not row["is_used"]]

    def words(self, role: str) -> list[str]:
        rows = self._rows("given_words")
        return [row["word"] for row in rows if row["role"] == role and row["is_used"]]

    def figures(self, measure: str) -> list[Row]:
        figures = self.tables["figures"]
        assert figures
        return list(figures.filter(pc.field("measure") == measure).to_pylist())

    def shown(self, figure: Row, value: str, **columns: Any) -> Row:
        """A figure with the columns that its view has, where its value goes by this name."""
        row = {"ensemble": figure["ensemble"]}
        row |= {"word": figure["word"]} if figure.get("word") is not None else {}
        row |= {value: figure["value"]} | {key: figure[key] for key in ("std_error", "low", "high")}
        if "matched_value" in figure:
            row[f"matched_{value}"] = figure["matched_value"]
            row |= {key: figure[key] for key in _DIFFERENCES}
        return row | columns | {"caveats": [each["caveat"] for each in self._rows("caveats")]}


def ask(claim: Claim, db: DatabasePath) -> Answer:
    """One that the user did not name is stored only if that is possible."""
    database = Database(db)
    tables, is_stored = results.answer(database, claim, must_store=claim.is_named)
    with database.read() as session:
        first = require_finished(session, claim.ensemble)
    return Answer(claim.name if is_stored else None, first, tables)


def _default_name(claim: Claim) -> str:
    """Such as he-she-3f2a1c. The digits tell apart those that differ in anything else."""
    firsts = [words[0] for words in list(claim.typed().values())[:2] if words]
    digest = hashlib.sha256(json.dumps([claim.kind, claim.settings()]).encode()).hexdigest()
    readable = (re.sub(r"[\0-/:-@\[-^`{-\x9f\ud800-\udfff]", "", word)[:30] for word in firsts)
    return "-".join([*filter(None, readable), digest[:6]])
