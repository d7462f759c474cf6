"""The command that gates a retraining."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import wordstab
from wordstab.cli.app import CHECK_FAILED, app, drop_output
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import (
    DEFAULT_DB,
    AllowPickle,
    Db,
    Encoding,
    IdColumn,
    VectorColumn,
    VectorsFormat,
)
from wordstab.cli.output import counted, percent, print_table, say
from wordstab.cli.word_sets import word_set

if TYPE_CHECKING:
    from wordstab.workflows.check import CheckResult

_COLUMNS = ("word", "overlap", "lost", "gained")
_NEIGHBORS_SHOWN = 3


@app.command()
@with_formats
def check(
    a: Annotated[str, Argument(help="The old vectors: a file or an ensemble.")],
    b: Annotated[str, Argument(help="The new vectors: a file or an ensemble.")],
    min_overlap: Annotated[
        float,
        Option(
            help="Least mean share of neighbours that B must keep, from 0 to 1. To choose it, "
            "check two trainings of the same data with 0, and go a little under what they keep."
        ),
    ],
    k: Annotated[int, Option(help="Neighbours to compare.")] = 10,
    min_coverage: Annotated[float, Option(help="Least share of A's words that B must have.")] = 0.9,
    words: Annotated[
        str | None, Option(help="Check only these: a file with one a line, or a list with commas.")
    ] = None,
    top: Annotated[int, Option(min=0, help="Worst words to list.")] = 10,
    format: VectorsFormat = None,
    ids: Annotated[Path | None, Option(help="The ids of both .npy files' rows.")] = None,
    id_column: IdColumn = None,
    vector_column: VectorColumn = None,
    encoding: Encoding = None,
    allow_pickle: AllowPickle = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Exit with 1 if too many neighbours or words are gone."""
    result = wordstab.check(
        a,
        b,
        min_overlap=min_overlap,
        k=k,
        min_coverage=min_coverage,
        words=None if words is None else word_set(words, encoding),
        top=top,
        format=format,
        ids=ids,
        id_column=id_column,
        vector_column=vector_column,
        encoding=encoding,
        allow_pickle=allow_pickle,
        db=db,
    )
    try:
        if not printer.prints_data(result.worst, whole=result, columns=_COLUMNS):
            _report(result)
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader that stops early, such as `head`, must not turn a failure into a pass.
        drop_output()
    if not result.passed:
        raise typer.Exit(CHECK_FAILED)


def _report(result: "CheckResult") -> None:
    def against(name: str, least: float) -> str:
        return f"({'under' if name in result.failures else 'needs'} {least * 100:g}%)"

    say("Passed." if result.passed else f"Failed: {' and '.join(result.failures)}.")
    if result.mean_overlap is None:
        say("Overlap: too few shared words to measure.")
    else:
        say(
            f"Overlap: {result.mean_overlap:.2%} of the {result.k} nearest neighbours "
            f"{against('overlap', result.min_overlap)}."
        )
        say(f"{result.scattered_words:,} of {counted(result.shared_words, 'word')} keep none.")
        if result.shared_words > 100:
            say(f"The first 100 words keep {percent(result.first_words_overlap)}.")
    if result.floor is not None:
        say(f"Two runs of {result.a} itself share {result.floor:.2%}.")
    elif "overlap" in result.failures:
        say("Retraining on the same data moves neighbours too; measure that to set --min-overlap.")
    say(
        f"Coverage: {result.coverage:.2%} of {counted(result.words, 'word')} "
        f"{against('coverage', result.min_coverage)}; {result.new_words:,} new."
    )
    if result.missing:
        more = ", …" if result.missing_words > len(result.missing) else ""
        say(f"{counted(result.missing_words, 'word')} gone: {', '.join(result.missing)}{more}")
    if moved := [row for row in result.worst if row["overlap"] < 1]:
        say()
        print_table(
            [
                {"worst words": row["word"], "overlap": f"{percent(row['overlap']):>7}"}
                | {side: ", ".join(row[side][:_NEIGHBORS_SHOWN]) for side in ("lost", "gained")}
                for row in moved
            ]
        )
