"""What a report covers: what was named, the analyses of that, and all that those rest on."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordstab.db import Row, Session
from wordstab.db.corpora import load_corpora
from wordstab.db.ensembles import load_ensembles, require_finished
from wordstab.db.inputs import InputKind
from wordstab.db.names import Kind, all_matches, names_of
from wordstab.db.records import Corpus, Ensemble
from wordstab.db.results import Result, load_results
from wordstab.errors import InputError
from wordstab.showing.messages import log
from wordstab.workflows.study_steps import ANALYSES

_NAMED: tuple[Kind, ...] = ("corpus", "ensemble", "study", "paraphrases")


@dataclass(frozen=True)
class Scope:
    """Each list is in the order in which its members were made."""

    names: list[str]
    corpora: list[Corpus]
    ensembles: list[Ensemble]
    studies: dict[str, list[str]]  # with their ensembles
    analyses: list[Result]
    lexicons: list[Row]
    shown: list[tuple[str, str]]  # the kinds and names of what was asked for itself

    def read(self, kind: InputKind) -> list[str]:
        """The names of that kind which the analyses read."""
        inputs = (each for result in self.analyses for each in result.digests)
        return list(dict.fromkeys(each.name for each in inputs if each.kind == kind))


def scope_of(session: Session, patterns: Sequence[str]) -> Scope:
    """A name stands for all that has it, since a corpus, an ensemble and a study may share one."""
    # The others, such as a contrast's pooled run, are steps of these.
    stored = [it for it in load_results(session) if it.description and it.kind in ANALYSES]
    things = [(str(kind), name) for kind in _NAMED for name in names_of(session, kind)]
    things += [(it.kind, it.subject) for it in stored if it.settings.get("name") == it.subject]
    known = [name for _, name in things]
    names = all_matches(patterns, known, "ensemble, study or analysis", " See `wordstab list`.")
    shown = [thing for name in names for thing in things if thing[1] == name]

    members: dict[str, list[str]] = {}
    for row in session.select("study_ensembles"):
        members.setdefault(row["study"], []).append(row["ensemble"])
    named = {*shown}
    named |= {
        ("ensemble", it) for study in members if ("study", study) in shown for it in members[study]
    }
    analyses = _finished([each for each in stored if _is_about(each, named)], named)

    needed = named | {each[:2] for result in analyses for each in result.digests}
    studies = {study: its for study, its in members.items() if ("study", study) in needed}
    needed |= {("ensemble", name) for its in studies.values() for name in its}
    ensembles = [
        each if each.is_measured else require_finished(session, each.name)
        for each in load_ensembles(session)
        if ("ensemble", each.name) in needed
    ]
    if not (ensembles or analyses):
        raise InputError(
            f"Nothing has been computed from {names[0]!r}; name an ensemble, a study or an "
            "analysis, as `wordstab list` shows them."
        )
    needed |= {("corpus", each.corpus.name) for each in ensembles if each.corpus}
    corpora = _with_parents(load_corpora(session), needed)
    languages = list({each.language for each in corpora if each.language})
    lexicons = session.select("lexicons", "lexicon", language=languages) if languages else []
    return Scope(names, corpora, ensembles, studies, analyses, lexicons, shown)


def _is_about(result: Result, named: set[tuple[str, str]]) -> bool:
    """Whether it is named itself, or all that it reads is. Benchmarks and WALS need no naming."""
    read = {each[:2] for each in result.digests if each.kind in _NAMED}
    if any(kind == "ensemble" for kind, _ in read):  # whose corpora come with them
        read = {each for each in read if each[0] != "corpus"}
    own = ("study", result.settings.get("study"))
    return (result.kind, result.subject) in named or own in named or read <= named


def _finished(results: list[Result], named: set[tuple[str, str]]) -> list[Result]:
    for each in (each for each in results if not each.is_whole):
        problem = f"The analysis '{each.kind} {each.subject}' is not finished; repeat its command"
        if (each.kind, each.subject) in named:
            raise InputError(f"{problem}.")
        log.warning("%s to have it in the report.", problem)
    return [each for each in results if each.is_whole]


def _with_parents(corpora: list[Corpus], needed: set[tuple[str, str]]) -> list[Corpus]:
    """A subset comes after what it was cut from."""
    by_id = {each.corpus_id: each for each in corpora}
    ordered: dict[int, Corpus] = {}

    def add(corpus: Corpus) -> None:
        if corpus.parent_corpus_id is not None:
            add(by_id[corpus.parent_corpus_id])
        ordered.setdefault(corpus.corpus_id, corpus)

    for _, corpus in sorted(by_id.items()):
        if ("corpus", corpus.name) in needed:
            add(corpus)
    return list(ordered.values())
