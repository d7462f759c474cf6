"""What analyses read, and the one place that decides whether it has changed."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from wordstab.db.session import Row, Session
from wordstab.errors import ConflictError
from wordstab.showing.messages import first_few, log

InputKind = Literal["corpus", "ensemble", "study", "lexicon", "benchmark", "paraphrases", "wals"]
# An ensemble's content is its runs, and it has the other aspects of its corpus. A study has those
# of its ensembles, and the runs by which its languages are "compared".
WordFeature = Literal["pos", "senses", "syllables", "concreteness", "custom", "stopwords"]
Aspect = Literal["content", "tokens", "language", "compared", WordFeature]

_LOSSES_NAMED = 30


class Input(NamedTuple):
    kind: InputKind
    name: str
    aspect: Aspect | str = "content"  # or "column party", for a column of a corpus's metadata


WALS = Input("wals", "wals")


def aspects_of(kind: InputKind, name: str, *aspects: Aspect) -> list[Input]:
    """Its content, and these further aspects."""
    return [Input(kind, name), *(Input(kind, name, aspect) for aspect in aspects)]


def states(session: Session, inputs: Sequence[Input]) -> list[Row]:
    """Each one's `digest`, or None if it does not exist. `made` differs once it is stored anew."""
    columns = {name: [getattr(each, name) for each in inputs] for name in Input._fields}
    return session.rows("analyses/states", **columns)


def renew_digests(session: Session, kind: Literal["corpus", "language", "wals"], name: str) -> None:
    """After a change to a corpus's words, a language's lexicons, or WALS."""
    session.delete("store.digests", kind=kind, name=name)
    session.run(f"digests/{kind}", name=name)


def drop_stale(session: Session) -> None:
    """Delete the analyses whose inputs have changed. Every transaction ends with this."""
    if session.value("analyses/any"):  # the question is slow to plan, even with nothing to ask of
        drop_analyses(session, session.rows("analyses/stale"))


def drop_analyses(session: Session, rows: Sequence[Row]) -> None:
    if rows:
        session.losses += _named(rows)
        session.delete("store.analyses", analysis_id=[row["analysis_id"] for row in rows])


def readers_of(session: Session, ensemble: str) -> list[str]:
    """The analyses that would go if this ensemble's runs changed."""
    return _named(session.rows("analyses/of_ensemble", ensemble=ensemble))


def _named(rows: Iterable[Row]) -> list[str]:
    return [f"the analysis '{row['kind']} {row['subject']}'" for row in rows if row["description"]]


def announce(losses: Sequence[str]) -> None:
    if losses:
        log.warning("This removes %s.", first_few(losses, _LOSSES_NAMED))


def conflict(message: str, losses: Sequence[str]) -> ConflictError:
    """`message` ends in "--replace", and the error adds what that would cost."""
    cost = f", which removes {first_few(losses, _LOSSES_NAMED)}" if losses else ""
    return ConflictError(f"{message}{cost}.")


def refuse_replacing(session: Session, message: str) -> ConflictError:
    """For a change that was just tried out in this transaction, and that the error undoes."""
    drop_stale(session)
    return conflict(message, session.losses)
