"""`check` as Python and the command line call it."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace as changed
from pathlib import Path

from wordstab.db import Database, DatabasePath
from wordstab.db.checks import add_check
from wordstab.db.names import check_name
from wordstab.db.session import from_row
from wordstab.errors import InputError
from wordstab.ingest.vectors.options import OF_EACH_SOURCE, ForEach, RowIds, VectorOptions
from wordstab.ingest.vectors.reading import VectorSource, as_sources, is_path
from wordstab.options.annotations import Count, Positive, Share
from wordstab.options.arguments import Names, PathLike, as_names, as_path
from wordstab.options.depths import Depths, Ks
from wordstab.options.reading import Metric, VectorFormat, VectorType
from wordstab.values.word_lists import Words
from wordstab.workflows.check.criteria import EVERY_SLICE, Criteria
from wordstab.workflows.check.groups import groups_of, read_metadata
from wordstab.workflows.check.pairing import pair
from wordstab.workflows.check.queries import pair_queries
from wordstab.workflows.check.result import CheckResult
from wordstab.workflows.check.sides import open_sides
from wordstab.workflows.check.summary_file import summary_writer
from wordstab.workflows.check.verdict import reach_verdict


def check(
    a: VectorSource,
    b: VectorSource,
    *,
    min_overlap: Share,
    k: Ks = 10,
    min_coverage: Share = 0.9,
    metric: Metric = "cosine",
    words: Words | None = None,
    word_lists: Mapping[str, Words] | None = None,
    queries: ForEach[VectorSource] = None,
    slice_by: Names | None = None,
    bands: Count = 10,
    metadata: PathLike | None = None,
    metadata_key: str | None = None,
    min_slice_overlap: Share | Mapping[str, Share] | None = None,
    min_slice_coverage: Share | None = None,
    max_new_share: Share | None = None,
    sample: Positive | None = None,
    max_sample: Positive | None = None,
    seed: Count = 1,
    error_rate: float = 0.001,
    copy_distance: Share | None = None,
    top: Count = 10,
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
    markdown: PathLike | None = None,
    replace: bool = False,
    series: str | None = None,
    release: str | None = None,
    db: DatabasePath = None,
) -> CheckResult:
    """Fail if too many neighbours or words are gone.

    The command then exits with 1. In Python, the result is true
    if the check passes.

    `queries`, and those from `format` to `query_vector_column`, take one value for both sides, or
    A's and then B's.

    Args:
        a: The old vectors: a file, a folder of Parquet or an ensemble. In Python, all else that
            `ingest_vectors` reads will do too.
        b: The new vectors, likewise.
        min_overlap: The least mean share of its neighbours that an item must keep, from 0 to 1. To
            choose it, check two trainings of the same data with 0, and go a little under what they
            keep.
        k: How many neighbours to compare. With several, the check must pass at each.
        min_coverage: The least share of A's items that B must have.
        metric: How nearness is measured: "cosine", "dot" or "l2".
        words: Check only these items.
        word_lists: Lists of items by name, each of which must pass by itself.
        queries: Vectors to search for, in place of the items themselves.
        slice_by: Columns, each of whose values must pass by itself.
        bands: How many slices a column of many numbers is cut into; 0 gives one for each value.
        metadata: The file of a table that has the ids and the columns to slice by.
        metadata_key: That table's column of ids.
        min_slice_overlap: One share for all slices, or a share for each slice's name, with "*" for
            the rest. By default, `min_overlap`.
        min_slice_coverage: The least coverage of every slice. By default, `min_coverage`.
        max_new_share: The greatest share of B's neighbours that new items may take.
        sample: Search for this many items at random, and for more while the verdict is in doubt.
        max_sample: Give up, with exit status 3, if so many items, counted over all slices,
            still leave it in doubt. In Python, that raises `UndecidedError`.
        seed: The seed of the sample.
        error_rate: The greatest chance that a sample gives a wrong verdict.
        copy_distance: Vectors this near, as a share of the usual spacing, count once. By default,
            0.01.
        top: How many of the worst items to list.
        format: The vectors' format. By default, it is told from the content.
        ids: The file of the ids of a matrix's rows. In Python, a list will do too.
        id_column: A table's column of ids.
        vector_column: The column, array or tensor that holds the vectors.
        dtype: What whole numbers or bytes stand for, such as "bfloat16" or "bits".
        allow_pickle: Load pickles, such as gensim's models. Loading one runs its code.
        query_ids: As `ids`, for the queries.
        query_id_column: As `id_column`, for the queries.
        query_vector_column: As `vector_column`, for the queries.
        markdown: A file for a summary that suits a pull request. The file that
            $GITHUB_STEP_SUMMARY names is added to.
        replace: Overwrite the `markdown` file, even if someone else wrote or edited it.
        series: Store the result in this series of checks. Without it, nothing is stored.
        release: The result's name in that series. By default, B's name.

    Example:
        >>> wordstab.check("old.parquet", "new.parquet", min_overlap=0.6).passed
        True
    """
    given, database = dict(locals()), Database(db)
    if series is not None:
        check_name(series)
        database.check_if_present()
    if release is not None:
        check_name(release)
        if series is None:
            raise InputError("--release names a stored check; give its --series too.")
    if not isinstance(min_slice_overlap, Mapping):
        min_slice_overlap = {} if min_slice_overlap is None else {EVERY_SLICE: min_slice_overlap}
    criteria = from_row(
        Criteria,
        given,
        ks=Depths.of(10 if k is None else k).ks,
        slice_by=tuple(dict.fromkeys(as_names(slice_by))),
        min_slice_overlap=dict(min_slice_overlap),
    )
    common = VectorOptions(allow_pickle=allow_pickle, other_columns=criteria.slice_by)
    reading = {name: given[name] for name in OF_EACH_SOURCE}
    of_queries = {name: given.get(f"query_{name}", reading[name]) for name in reading}
    for_items = common.for_each(2, **reading)
    for_queries = changed(common, role="queries").for_each(2, **of_queries | {"format": None})
    lists = {**({} if words is None else {"words": words}), **(word_lists or {})}
    write_summary = None
    if markdown is not None:
        # The command line names a list of words by its file.
        read = [a, b, metadata, *lists, *as_sources(queries)]
        read += [each.ids for each in for_items + for_queries]
        inputs = [*database.paths, *_existing(read)]
        write_summary = summary_writer(as_path(markdown), replace, inputs)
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
    if write_summary:
        write_summary(result.to_markdown().encode())
    return result


def _existing(sources: list[VectorSource]) -> list[Path]:
    """Those that are files or folders. The others are in memory, or are names of any length."""
    paths = [os.path.expanduser(each) for each in sources if is_path(each)]  # noqa: PTH111
    return list(map(Path, filter(os.path.exists, paths)))
