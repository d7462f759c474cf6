"""`check` as Python and the command line call it."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from wordstab.arguments import Names, PathLike, as_names, as_path
from wordstab.db import Database, DatabasePath
from wordstab.db.checks import add_check
from wordstab.db.names import check_name
from wordstab.depths import Depths, Ks
from wordstab.errors import InputError
from wordstab.ingest.vectors.options import ForEach, RowIds, VectorOptions
from wordstab.ingest.vectors.reading import VectorSource, as_sources
from wordstab.reading import Metric, VectorFormat, VectorType
from wordstab.word_lists import Words
from wordstab.workflows.check.criteria import EVERY_SLICE, Criteria
from wordstab.workflows.check.groups import groups_of, read_metadata
from wordstab.workflows.check.pairing import pair
from wordstab.workflows.check.queries import pair_queries
from wordstab.workflows.check.result import CheckResult
from wordstab.workflows.check.sides import open_sides
from wordstab.workflows.check.verdict import reach_verdict


def check(
    a: VectorSource,
    b: VectorSource,
    *,
    min_overlap: float,
    k: Ks = 10,
    min_coverage: float = 0.9,
    metric: Metric = "cosine",
    words: Words | None = None,
    word_lists: Mapping[str, Words] | None = None,
    queries: ForEach[VectorSource] = None,
    slice_by: Names | None = None,
    bands: int = 10,
    metadata: PathLike | None = None,
    metadata_key: str | None = None,
    min_slice_overlap: float | Mapping[str, float] | None = None,
    min_slice_coverage: float | None = None,
    max_new_share: float | None = None,
    sample: int | None = None,
    max_sample: int | None = None,
    seed: int = 1,
    error_rate: float = 0.001,
    copy_distance: float | None = None,
    top: int = 10,
    format: ForEach[VectorFormat] = None,
    ids: ForEach[RowIds] = None,
    id_column: ForEach[str] = None,
    vector_column: ForEach[str] = None,
    dtype: ForEach[VectorType] = None,
    encoding: ForEach[str] = None,
    allow_pickle: bool = False,
    query_ids: ForEach[RowIds] = None,
    query_id_column: ForEach[str] = None,
    query_vector_column: ForEach[str] = None,
    series: str | None = None,
    release: str | None = None,
    db: DatabasePath = None,
) -> CheckResult:
    """Whether B keeps enough of A's items, and enough of their neighbours among the shared items.

    A side is anything that `ingest_vectors` reads, or the name of an ensemble. `queries` and the
    keywords for reading take one value for both sides, or a list with A's and B's. Each of the
    named `word_lists` must pass by itself. `min_slice_overlap` is one share, or a share for each
    slice's name with "*" for the rest. The result is true if the check passes. It is stored only
    if a `series` is named.
    """
    database = Database(db)
    if series is not None:
        check_name(series)
        database.check_if_present()
    if release is not None:
        check_name(release)
        if series is None:
            raise InputError("--release names a stored check; give its --series too.")
    if not isinstance(min_slice_overlap, Mapping):
        min_slice_overlap = {} if min_slice_overlap is None else {EVERY_SLICE: min_slice_overlap}
    criteria = Criteria(
        ks=Depths.of(10 if k is None else k).ks,
        metric=metric,
        min_overlap=min_overlap,
        min_coverage=min_coverage,
        max_new_share=max_new_share,
        slice_by=tuple(dict.fromkeys(as_names(slice_by))),
        bands=bands,
        min_slice_overlap=dict(min_slice_overlap),
        min_slice_coverage=min_slice_coverage,
        sample=sample,
        max_sample=max_sample,
        seed=seed,
        error_rate=error_rate,
        copy_distance=copy_distance,
        top=top,
    )
    common = VectorOptions(allow_pickle=allow_pickle, other_columns=criteria.slice_by)
    for_items = common.for_each(
        2,
        format=format,
        ids=ids,
        id_column=id_column,
        vector_column=vector_column,
        dtype=dtype,
        encoding=encoding,
    )
    for_queries = replace(common, role="queries").for_each(
        2,
        ids=query_ids,
        id_column=query_id_column,
        vector_column=query_vector_column,
        dtype=dtype,
        encoding=encoding,
    )
    lists = {**({} if words is None else {"words": words}), **(word_lists or {})}
    table = None
    if metadata is not None:
        table = read_metadata(as_path(metadata), metadata_key, criteria, for_items[0].encoding)
    with ExitStack() as scratch:
        subjects = items = pair(*open_sides((a, b), for_items, database, scratch), criteria)
        if queries is not None:
            subjects = pair_queries(as_sources(queries), for_queries, items, criteria, scratch)
        groups = groups_of(subjects, lists, table, criteria)
        result = reach_verdict(items, subjects, groups, criteria)
    if series is not None:
        with database.write() as session:
            add_check(session, series, release or result.b, result.to_dict())
    return result
