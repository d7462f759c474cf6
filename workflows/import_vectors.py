"""A user's own vectors as an ensemble."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wordstab.compute.comparing.alignment import restricted
from wordstab.compute.explaining.entropy import measure_entropies
from wordstab.compute.training.running import search_space
from wordstab.compute.training.search.crowds import without_crowds
from wordstab.compute.training.search.deepening import deepen
from wordstab.db import Database, DatabasePath
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import find_ensemble, join_study
from wordstab.db.inputs import conflict, readers_of
from wordstab.db.names import check_name
from wordstab.db.records import Ensemble, Recipe, Run, RunFacts
from wordstab.db.reports import EnsembleSummary, finished
from wordstab.db.runs import EnsembleWriter, NewRun
from wordstab.db.vector_files import read_vectors_file, vectors_name, write_vectors
from wordstab.errors import InputError
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.recording import recorded
from wordstab.ingest.vectors.options import OF_EACH_SOURCE, ForEach, RowIds, VectorOptions
from wordstab.ingest.vectors.reading import VectorSource, as_sources, is_path, read_vectors
from wordstab.options.depths import Depth, Depths, Ks
from wordstab.options.reading import VectorFormat, VectorType
from wordstab.showing.messages import counted, log, quoted_few
from wordstab.showing.progress import with_progress

_SETTINGS = {"algorithm": "imported"}


@dataclass(frozen=True)
class _Staged:
    """A user's vectors, checked and copied into scratch before anything is stored."""

    source: str
    path: Path
    name: str  # its name in the side folder
    words: int
    left_out: set[str]  # of its crowds


@recorded("ensemble")
def ingest_vectors(
    name: str,
    files: VectorSource | Iterable[VectorSource],
    *,
    corpus: str | None = None,
    k: Ks = None,
    depth: Depth | None = None,
    approximate: bool = False,
    study: str | None = None,
    format: ForEach[VectorFormat] = None,
    allow_pickle: bool = False,
    ids: ForEach[RowIds] = None,
    id_column: ForEach[str] = None,
    vector_column: ForEach[str] = None,
    dtype: ForEach[VectorType] = None,
    encoding: ForEach[str] = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> EnsembleSummary:
    """Make an ensemble of your own vectors.

    The same files, and then more, extend it. Those from `format` to `encoding`, apart from
    `allow_pickle`, take one value for all runs or one for each.

    Args:
        name: A name for the ensemble.
        files: Vector files or folders of Parquet, one for each run. In Python, a run may also be a
            pair of ids and a matrix, a matrix with `ids`, a mapping from ids to vectors, gensim's
            KeyedVectors, an Arrow table or a DataFrame.
        corpus: The stored corpus that they were trained on, which gives their words frequencies.
        k: How many neighbours to compare: one number or several. By default, 10 and 25.
        depth: How many neighbours to store for each word and run. By default, 25.
        approximate: Search a large vocabulary faster, at the price of missing a few neighbours.
        study: Put the ensemble in this study.
        format: The vectors' format. By default, it is told from the content.
        allow_pickle: Load pickles, such as gensim's models. Loading one runs its code.
        ids: The file of the ids of a matrix's rows. In Python, a list will do too.
        id_column: A table's column of ids.
        vector_column: The column, array or tensor that holds the vectors.
        dtype: What whole numbers or bytes stand for, such as "bfloat16" or "bits".

    Example:
        >>> wordstab.ingest_vectors("mine", ["run1.vec", "run2.vec", "run3.vec"]).runs
        3
    """
    reading = {key: value for key, value in locals().items() if key in OF_EACH_SOURCE}
    check_name(name)
    if study is not None:
        check_name(study)
    sources, depths, database = as_sources(files), Depths.of(k, depth, approximate), Database(db)
    if not sources:
        raise InputError("Give at least one vectors file.")
    options = VectorOptions(allow_pickle=allow_pickle).for_each(len(sources), **reading)
    with database.files.scratch() as scratch:
        numbered = enumerate(zip(sources, options, strict=True), 1)
        staged = [_stage(source, own, number, scratch) for number, (source, own) in numbered]
        smallest = min(staged, key=lambda each: each.words)
        depths = depths.fitted_to(smallest.words, smallest.source)
        text = seen = None
        if corpus or database.exists():
            with database.read() as session:
                text = require_corpus(session, corpus) if corpus else None
                seen = find_ensemble(session, name)
        digest = text.tokens_digest if text else None
        recipe = Recipe(name, corpus or None, digest, _SETTINGS, _SETTINGS, None, approximate)
        kept = _kept_runs(database, seen, recipe, staged, replace) if seen else []
        writer = EnsembleWriter(recipe, depths, seen, kept)
        runs = [
            _searched(number, each, writer.depth, approximate)
            for number, each in enumerate(with_progress("Finding neighbours", staged, "file"), 1)
            if number not in {run.number for run in kept}
        ]
        with database.write() as session:
            for each in staged:  # the stored ones too, which restores lost files
                session.place(each.path, each.name)
            writer.add(session, runs, is_last=True)
            if study:
                join_study(session, study, [name])
    if kept:
        deepen(database, name, depths)
    measure_entropies(database, [text])
    return finished(database, [name])[0]


def _stage(source: VectorSource, options: VectorOptions, number: int, scratch: Path) -> _Staged:
    space, path = read_vectors(source, options), scratch / f"{number}.parquet"
    if len(space.words) < 2:
        raise FileError(space.location, "has one usable vector, and neighbours need two or more")
    name = Path(space.location).name if is_path(source) else f"{space.location} {number}"
    kept = set(without_crowds(space).words)
    if len(kept) < 2:
        raise InputError(f"All words of {name} have the same vector; check the file.")
    if left_out := [word for word in space.words if word not in kept]:
        log.info(
            "%s: left %s out of the neighbours and stabilities, such as %s. Three or more words "
            "with one vector, such as a placeholder, count as one.",
            *(name, counted(len(left_out), "word"), quoted_few(left_out[:3])),
        )
    write_vectors(space, path)
    return _Staged(name, path, vectors_name(space), len(kept), set(left_out))


def _searched(number: int, staged: _Staged, depth: int, approximate: bool) -> NewRun:
    space = read_vectors_file(staged.path)
    kept = [word for word in space.words if word not in staged.left_out]
    found = search_space(restricted(space, kept), depth, approximate)
    return NewRun(number, staged.name, staged.path, found, RunFacts(source=staged.source))


def _kept_runs(
    database: Database, seen: Ensemble, recipe: Recipe, staged: list[_Staged], replace: bool
) -> list[Run]:
    """The stored runs that are among the files, at the same place."""
    smallest = min(staged, key=lambda each: each.words)
    files = dict(enumerate(staged, 1))
    contents = {number: (each.name, each.words) for number, each in files.items()}
    other = [run for run in seen.runs if contents.get(run.number) != (run.file, run.words)]
    kept = [run for run in seen.runs if run not in other]
    if seen.is_trained:
        difference, kept = "it was trained", []
    elif seen.recipe.is_approximate != recipe.is_approximate:
        difference, kept = "in --approximate", []
    elif seen.depth >= smallest.words:
        difference = f"{smallest.source} has too few words for its {seen.depth} neighbours"
        kept = []
    elif seen.recipe.corpus != recipe.corpus:
        difference = "it has another --corpus"
    elif other and other[0].number in files:
        source = files[other[0].number].source
        difference = f"{source} is not its run there; to add runs, list its files first"
    else:
        difference = f"it has {len(seen.runs)} runs" if other else ""
    if difference and not replace:
        with database.read() as session:
            losses = readers_of(session, seen.name) if len(kept) < len(seen.runs) else []
        problem = f"The ensemble {seen.name!r} exists and differs ({difference})"
        raise conflict(f"{problem}; give another name, or --replace", losses)
    return kept
