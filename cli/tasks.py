"""Commands for downstream tasks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app, ingest
from wordstab.cli.options import DEFAULT_DB, AsCsv, AsJson, Db, Encoding, Ensemble, Replace
from wordstab.cli.output import check_formats, counted, percent, print_data, print_table, say

TextColumns = Annotated[
    list[str] | None,
    Option(help="A column of text; twice for pairs. Without a header: column1, column2, ..."),
]
ScoreColumn = Annotated[str | None, Option(help="The column of ratings.")]
LabelColumn = Annotated[str | None, Option(help="The column of labels.")]
Include = Annotated[list[str] | None, Option(help="Read only files that match; repeatable.")]


def print_filled(rows: Sequence[Mapping[str, Any]]) -> None:
    """A table without its empty columns."""
    print_table(rows, [name for name in rows[0] if any(row[name] is not None for row in rows)])


@ingest.command()
def benchmark(
    name: Annotated[str, Argument(help="A name for the benchmark.")],
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    task: Annotated[
        Literal["word-similarity", "sentence-similarity", "classification", "tagging"] | None,
        Option(help="Default: told from the files.", case_sensitive=False),
    ] = None,
    language: Annotated[
        str | None, Option(help="ISO 639 code. `evaluate` then skips it for other languages.")
    ] = None,
    text_column: TextColumns = None,
    score_column: ScoreColumn = None,
    label_column: LabelColumn = None,
    documents: Annotated[
        str | None, Option(help="Keep a treebank's documents whose id matches, as 'email*'.")
    ] = None,
    include: Include = None,
    encoding: Encoding = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read rated pairs, labelled texts or a treebank.

    Files with "test" or "dev" in their names are those splits.
    """
    row = wordstab.ingest_benchmark(**locals())
    trained = f", and {row['train_items']:,} to train on" if row["train_items"] else ""
    labels = f"; {counted(row['labels'], 'label')}" if row["labels"] else ""
    say(f"{name}: {row['task']}, {counted(row['test_items'], 'item')} to score{trained}{labels}.")


@app.command()
def evaluate(
    ensemble: Ensemble,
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
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Score every run on similarity, classification and tagging."""
    check_formats(as_csv, as_json)
    rows = wordstab.evaluate(ensemble, benchmarks, tagger=tagger, epochs=epochs, jobs=jobs, db=db)
    if print_data(rows, as_csv, as_json):
        return
    print_filled(
        [
            {
                "benchmark": row["benchmark"],
                "method": row["method"],
                "metric": row["metric"],
                "mean": row["mean_score"],
                "lowest": row["min_score"],
                "highest": row["max_score"],
                "guessing": row["baseline"],
                "coverage": percent(row["coverage"]),
            }
            for row in rows
        ]
    )
    first = rows[0]
    stability = f"Mean stability at k = {first['k']} is {percent(first['mean_stability'])}. "
    say()
    say(
        (stability if first["k"] else "")
        + f"Lowest and highest are over {counted(first['runs'], 'run')}."
    )
