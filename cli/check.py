"""The command that gates a retraining."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer
from typer import Argument, Option

import wordstab
from wordstab.cli.app import CHECK_FAILED, app, drop_output
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import (
    DEFAULT_DB,
    AllowPickle,
    Db,
    Encodings,
    IdColumns,
    IdFiles,
    ReplaceFile,
    VectorColumns,
    VectorFormats,
    VectorTypes,
)
from wordstab.cli.output import print_table, say
from wordstab.cli.word_sets import word_set
from wordstab.errors import InputError
from wordstab.options.reading import Metric, VectorFormat, VectorType

if TYPE_CHECKING:
    from wordstab.workflows.check.result import CheckResult

_COLUMNS = ("word", "overlap", "lost", "gained")


@app.command()
@with_formats
def check(
    a: Annotated[
        str, Argument(help="The old vectors: a file, a folder of Parquet or an ensemble.")
    ],
    b: Annotated[str, Argument(help="The new vectors, likewise.")],
    min_overlap: Annotated[
        float,
        Option(
            help="Least mean share of neighbours that B must keep, from 0 to 1. To choose it, "
            "check two trainings of the same data with 0, and go a little under what they keep."
        ),
    ],
    k: Annotated[
        list[int] | None, Option(help="Neighbours to compare; each --k must pass. Default: 10.")
    ] = None,
    min_coverage: Annotated[float, Option(help="Least share of A's words that B must have.")] = 0.9,
    metric: Annotated[Metric, Option(help="How nearness is measured.")] = "cosine",
    words: Annotated[
        list[str] | None,
        Option(
            help="Check only these: a file with one a line, or a list with commas. Each must pass."
        ),
    ] = None,
    queries: Annotated[
        list[Path] | None,
        Option(help="Search for these vectors, not for the items: A's, then B's."),
    ] = None,
    slice_by: Annotated[
        list[str] | None, Option(help="A column, each of whose values must pass; repeatable.")
    ] = None,
    bands: Annotated[
        int, Option(help="Slices to cut a column of many numbers into; 0 for one a value.")
    ] = 10,
    metadata: Annotated[
        Path | None, Option(help="A table of ids with the columns to slice by.")
    ] = None,
    metadata_key: Annotated[str | None, Option(help="That table's column of ids.")] = None,
    min_slice_overlap: Annotated[
        list[str] | None,
        Option(help="For every slice, or as NAME=0.7 for one; repeatable. Default: --min-overlap."),
    ] = None,
    min_slice_coverage: Annotated[
        float | None, Option(help="For every slice. Default: --min-coverage.")
    ] = None,
    max_new_share: Annotated[
        float | None, Option(help="Greatest share of B's top k that new items may take.")
    ] = None,
    sample: Annotated[
        int | None, Option(help="Search for this many at random, and for more while in doubt.")
    ] = None,
    max_sample: Annotated[
        int | None, Option(help="Give up, with exit status 3, if so many leave it in doubt.")
    ] = None,
    seed: Annotated[int, Option(help="Seed of the sample.")] = 1,
    error_rate: Annotated[
        float, Option(help="Greatest chance that a sample gives a wrong verdict.")
    ] = 0.001,
    copy_distance: Annotated[
        float | None,
        Option(
            help="Vectors this near, as a share of the usual spacing, count once. Default: 0.01."
        ),
    ] = None,
    top: Annotated[int, Option(help="Worst words to list.")] = 10,
    markdown: Annotated[
        Path | None,
        Option(help="Also write a summary for a pull request here; - prints it.", allow_dash=True),
    ] = None,
    replace: ReplaceFile = False,
    series: Annotated[str | None, Option(help="Store the result in this series of checks.")] = None,
    release: Annotated[str | None, Option(help="Its name in that series. Default: B.")] = None,
    format: VectorFormats = None,
    ids: IdFiles = None,
    id_column: IdColumns = None,
    vector_column: VectorColumns = None,
    dtype: VectorTypes = None,
    encoding: Encodings = None,
    allow_pickle: AllowPickle = False,
    query_ids: Annotated[list[Path] | None, Option(help="As --ids, for --queries.")] = None,
    query_id_column: Annotated[
        list[str] | None, Option(help="As --id-column, for --queries.")
    ] = None,
    query_vector_column: Annotated[
        list[str] | None, Option(help="As --vector-column, for --queries.")
    ] = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Exit with 1 if too many neighbours or words are gone.

    \b
    Example:
      wordstab check old.parquet new.parquet --min-overlap 0.6
    """
    prints_markdown = str(markdown) == "-"
    if prints_markdown and (printer.as_csv or printer.as_json):
        raise InputError("Give --markdown a file, since --csv or --json prints already.")
    result = wordstab.check(
        a,
        b,
        min_overlap=min_overlap,
        k=k,
        min_coverage=min_coverage,
        metric=metric,
        word_lists={
            each: word_set(each, encoding[0] if encoding else None) for each in words or ()
        },
        queries=queries,
        slice_by=slice_by,
        bands=bands,
        metadata=metadata,
        metadata_key=metadata_key,
        min_slice_overlap=_slice_thresholds(min_slice_overlap or []),
        min_slice_coverage=min_slice_coverage,
        max_new_share=max_new_share,
        sample=sample,
        max_sample=max_sample,
        seed=seed,
        error_rate=error_rate,
        copy_distance=copy_distance,
        top=top,
        format=cast("list[VectorFormat]", format),
        ids=ids,
        id_column=id_column,
        vector_column=vector_column,
        dtype=cast("list[VectorType]", dtype),
        encoding=encoding,
        allow_pickle=allow_pickle,
        query_ids=query_ids,
        query_id_column=query_id_column,
        query_vector_column=query_vector_column,
        markdown=None if prints_markdown else markdown,
        replace=replace,
        series=series,
        release=release,
        db=db,
    )
    try:
        if prints_markdown:
            sys.stdout.write(result.to_markdown())
        elif not printer.prints_data(result.worst, whole=result, columns=_COLUMNS):
            _report(result)
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader that stops early, such as `head`, must not turn a failure into a pass.
        drop_output()
    if not result.passed:
        raise typer.Exit(CHECK_FAILED)


def _slice_thresholds(typed: list[str]) -> dict[str, float]:
    thresholds: dict[str, float] = {}
    for each in typed:
        name, _, number = each.rpartition("=")
        try:
            share = float(number)
        except ValueError:
            raise InputError(f"--min-slice-overlap is {each!r}; give 0.6, or NAME=0.6.") from None
        if thresholds.setdefault(name or "*", share) is not share:
            raise InputError(
                f"--min-slice-overlap is given twice for {name or 'every slice'}; keep one."
            )
    return thresholds


def _report(result: "CheckResult") -> None:
    from wordstab.workflows.check import summary

    say(summary.headline(result))
    for sentence in summary.sentences(result):
        say(sentence)
    for table in summary.tables(result):
        say()
        print_table(table)
