"""The gate for retraining: did the neighbours and the vocabulary survive?"""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wordstab.arguments import PathLike, as_path
from wordstab.arrays import Ids, Space
from wordstab.compute.compare.alignment import Doubles, common_words, restricted
from wordstab.compute.compare.overlaps import Tally
from wordstab.compute.search.exact import nearest_neighbors
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import require_finished
from wordstab.depths import Depths
from wordstab.errors import InputError, NotFoundError
from wordstab.ingest.vectors.formats import read_vectors
from wordstab.ingest.vectors.reading import read_vectors as read_object
from wordstab.messages import named
from wordstab.reading import VectorFormat
from wordstab.reports import Report
from wordstab.word_lists import Words, look_up

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

log = logging.getLogger(__name__)

_ROUNDING = 1e-12
_FIRST_WORDS = 100

Runs = Callable[[], Iterable[Space]]


@dataclass(frozen=True)
class CheckResult(Report):
    passed: bool
    failures: list[str]  # of "overlap" and "coverage"
    a: str
    b: str
    k: int
    mean_overlap: float | None  # None when so few words are left that none can be measured
    min_overlap: float
    # Between two of A's own runs, if it is an ensemble: about the most that a retraining can keep.
    floor: float | None
    # Of A's first 100 words, which are the most frequent in a trainer's file.
    first_words_overlap: float | None
    coverage: float
    min_coverage: float
    words: int  # A's words, or the listed ones that A has
    shared_words: int  # those of them that B has, on which overlap is measured
    scattered_words: int  # those shared words that keep no neighbour
    new_words: int  # B's words that A lacks
    missing_words: int  # those of `words` that B lacks
    missing: list[str]  # the first of those
    worst: list[Row]  # word, overlap, lost and gained; equals in A's order

    def __bool__(self) -> bool:
        """So that `assert wordstab.check(...)` fails when the check does."""
        return self.passed


def check(
    a: "PathLike | KeyedVectors",
    b: "PathLike | KeyedVectors",
    *,
    min_overlap: float,
    k: int = 10,
    min_coverage: float = 0.9,
    words: Words | None = None,
    top: int = 10,
    format: VectorFormat | None = None,
    allow_pickle: bool = False,
    ids: PathLike | None = None,
    id_column: str | None = None,
    vector_column: str | None = None,
    encoding: str | None = None,
    db: DatabasePath = None,
) -> CheckResult:
    """Whether B keeps enough of A's words, and enough of their neighbours among the shared words.

    A side is gensim's KeyedVectors, or a vectors file if there is one of that name, or else an
    ensemble. Files are read as by `ingest_vectors`. Nothing is stored. The
    result is true if the check passes.
    """
    Depths.of(k)
    for flag, share in (("--min-overlap", min_overlap), ("--min-coverage", min_coverage)):
        if not 0 <= share <= 1:
            raise InputError(f"{flag} is {share:g}; give a share from 0 to 1, such as 0.6.")
    if top < 0:
        raise InputError(f"--top is {top}; give 0 or more.")
    read = partial(
        read_vectors,
        format=format,
        allow_pickle=allow_pickle,
        ids=as_path(ids) if ids else None,
        id_column=id_column,
        vector_column=vector_column,
        encoding=encoding,
    )
    # Both names are looked up before either file is read.
    openers = [_opener(side, Database(db), read) for side in (a, b)]
    runs_a, runs_b = (opener() for opener in openers)
    a, b = ("KeyedVectors" if _is_keyed(side) else os.fspath(side) for side in (a, b))
    words_a, words_b = common_words(runs_a()), set(common_words(runs_b()))
    if not words_a:
        raise InputError(f"No word is in every run of {a!r}, so there is nothing to check.")
    asked = words_a if words is None else _listed(words, words_a, a)
    shared = [word for word in words_a if word in words_b]
    missing = [word for word in asked if word not in words_b]
    coverage = (len(asked) - len(missing)) / len(asked)
    failures = ["coverage"] if coverage < min_coverage else []

    overlaps, floor, worst = np.empty(0), None, list[Row]()
    if len(shared) > k and coverage:
        overlaps, floor, worst = _overlap(runs_a, runs_b, shared, asked, k, top)
    elif coverage and not failures:
        raise InputError(
            f"{a} and {b} share {len(shared)} words, too few for {k} neighbours; lower --k."
        )
    mean_overlap = float(overlaps.mean()) if len(overlaps) else None
    if (mean_overlap or 0) < min_overlap - _ROUNDING:
        failures.insert(0, "overlap")
    return CheckResult(
        passed=not failures,
        failures=failures,
        a=a,
        b=b,
        k=k,
        mean_overlap=mean_overlap,
        min_overlap=min_overlap,
        floor=floor,
        first_words_overlap=float(overlaps[:_FIRST_WORDS].mean()) if len(overlaps) else None,
        coverage=coverage,
        min_coverage=min_coverage,
        words=len(asked),
        shared_words=len(asked) - len(missing),
        scattered_words=int((overlaps == 0).sum()),
        new_words=len(words_b) - len(shared),
        missing_words=len(missing),
        missing=missing[:top],
        worst=worst,
    )


def _is_keyed(side: Any) -> bool:
    return hasattr(side, "index_to_key")


def _opener(side: Any, database: Database, read: Callable[[Path], Space]) -> Callable[[], Runs]:
    if _is_keyed(side):
        space = read_object(side)
        return lambda: lambda: [space]
    name = side if isinstance(side, str) else str(as_path(side))
    path = Path(os.path.expanduser(name))  # noqa: PTH111  (an ensemble's name may start with ~)

    def read_file() -> Runs:
        space = read(path)
        return lambda: [space]

    if os.path.isfile(path):  # noqa: PTH113  (or be too long for a path)
        return read_file
    if not database.exists():
        raise NotFoundError(
            f"{name} is not a file, and there is no database {database.path} to hold such an "
            "ensemble; check the path, or give --db."
        )
    with database.read() as session:
        try:
            stored = require_finished(session, name)
        except NotFoundError as error:
            raise NotFoundError(f"{name} is not a file. {error}") from None
    return lambda: stored.spaces


def _listed(words: Words, vocabulary: Sequence[str], owner: str) -> list[str]:
    found, absent = look_up(words, set(vocabulary))
    if not found:
        raise InputError(
            f"{owner} has none of the words of --words ({named(absent)}); "
            "give them with commas between, or a file with one a line."
        )
    if absent:
        log.warning("Not checked, since %s lacks them: %s.", owner, named(absent))
    return found


def _overlap(
    runs_a: Runs, runs_b: Runs, shared: list[str], asked: list[str], k: int, top: int
) -> tuple[Doubles, float | None, list[Row]]:
    """The asked words' overlaps, their mean among A's own runs, and the worst of them."""
    wanted = set(asked)
    rows = np.flatnonzero([word in wanted for word in shared]).astype(np.int32)
    queries = rows if len(rows) < len(shared) else None  # all at once is twice as fast
    lists = [
        [nearest_neighbors(restricted(space, shared), k, queries).rows for space in runs()]
        for runs in (runs_a, runs_b)
    ]

    def tallies(chosen: Ids | slice) -> list[Tally]:
        return [Tally([each[chosen] for each in side], k, len(shared)) for side in lists]

    a, b = tallies(slice(None))
    overlaps, own = a.overlap(b), a.stability()
    lowest = np.argsort(overlaps, kind="stable")[:top].astype(np.int32)
    worst: list[Row] = [
        {"word": shared[rows[place]], "overlap": float(overlaps[place]), "lost": [], "gained": []}
        for place in lowest
    ]
    if worst:
        changes = Tally.changes(*tallies(lowest))
        for place, neighbor, change in zip(
            changes.words, changes.neighbors, changes.change, strict=True
        ):
            if change != "kept":
                worst[place][change].append(shared[neighbor])
    return overlaps, None if own is None else float(own.mean()), worst
