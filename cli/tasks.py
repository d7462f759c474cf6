"""Commands for downstream tasks."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app, ingest
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import (
    DEFAULT_DB,
    Db,
    Encoding,
    Include,
    LabelColumn,
    RatingColumn,
    Replace,
    TextColumns,
)
from wordstab.cli.output import counted, percent, print_filled, say


@ingest.command()
def benchmark(
    name: Annotated[str, Argument(help="A name for the benchmark.")],
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    task: Annotated[
        Literal["word-similarity", "sentence-similarity", "classification", "tagging"] | None,
        Option(help="Default: told from the files.", case_sensitive=False),
    ] = None,
    language: Annotated[
        str, Option(help="ISO 639 code. `evaluate` then skips it for other languages.")
    ] = "eng",
    text_column: TextColumns = None,
    rating_column: RatingColumn = None,
    label_column: LabelColumn = None,
    document_ids: Annotated[
        str | None, Option(help="Keep a treebank's documents whose id matches, as 'email*'.")
    ] = None,
    include: Include = None,
    encoding: Encoding = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read rated pairs, labelled texts or a treebank.

    Files with "test" or "dev" in their names are those splits.

    \b
    Example:
      wordstab ingest benchmark email UD_English-EWT --document-ids 'email*'
    """
    row = wordstab.ingest_benchmark(
        name,
        paths,
        task=task,
        language=language,
        text_column=text_column,
        rating_column=rating_column,
        label_column=label_column,
        document_ids=document_ids,
        include=include,
        encoding=encoding,
        replace=replace,
        db=db,
    )
    trained = f", and {row['train_items']:,} to train on" if row["train_items"] else ""
    labels = f"; {counted(row['labels'], 'label')}" if row["labels"] else ""
    say(f"{name}: {row['task']}, {counted(row['test_items'], 'item')} to score{trained}{labels}.")


@app.command()
@with_formats
def evaluate(
    ensemble: Annotated[str, Argument(help="An ensemble's name, or a quoted glob.")],
    benchmarks: Annotated[
        list[str] | None,
        Argument(help="Names or globs. Default: all that are built in, fetched or ingested."),
    ] = None,
    tagger: Annotated[
        list[str] | None,
        Option(
            help="linear (the default), or the BiLSTM with frozen or tuned vectors, which needs "
            "the extra `neural`; repeatable."
        ),
    ] = None,
    epochs: Annotated[int, Option(help="The BiLSTM's passes over the treebank.")] = 5,
    jobs: Annotated[int | None, Option(help="BiLSTMs at a time. Default: one a core.")] = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Score every run on similarity, classification and tagging.

    \b
    Example:
      wordstab evaluate speeches wordsim353
    """
    rows = wordstab.evaluate(ensemble, benchmarks, tagger=tagger, epochs=epochs, jobs=jobs, db=db)
    if printer.prints_data(rows):
        return
    is_one = len({row["ensemble"] for row in rows}) == 1
    print_filled(
        [
            {
                "ensemble": None if is_one else row["ensemble"],
                "stability": None if is_one else percent(row["mean_stability"]),
                "benchmark": row["benchmark"],
                "method": row["method"],
                "metric": row["metric"],
                "mean": row["mean_score"],
                "lowest": row["min_score"],
                "highest": row["max_score"],
                "guessing": row["majority_score"],
                "coverage": percent(row["coverage"]),
            }
            for row in rows
        ]
    )
    if not is_one:
        return
    first = rows[0]
    stability = f"Mean stability at k = {first['k']} is {percent(first['mean_stability'])}. "
    say()
    say(
        (stability if first["k"] else "")
        + f"Lowest and highest are over {counted(first['runs'], 'run')}."
    )
