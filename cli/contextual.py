"""Commands that probe contextual encoders with paraphrases."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import analyze, ingest
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import (
    DEFAULT_DB,
    Db,
    Encoding,
    Ensemble,
    Include,
    LabelColumn,
    RatingColumn,
    Replace,
    TextColumns,
)
from wordstab.cli.output import counted, print_filled, print_table, say, suggest

Paraphrases = Annotated[str, Argument(help="Name of a paraphrase set.")]


@ingest.command("paraphrases")
def ingest_paraphrases(
    name: Annotated[str, Argument(help="A name for the set.")],
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    language: Annotated[str, Option(help="ISO 639 code, which picks the lexicons.")] = "eng",
    text_column: TextColumns = None,
    rating_column: RatingColumn = None,
    label_column: LabelColumn = None,
    min_words: Annotated[int, Option(help="Keep pairs with a phrase of this many words.")] = 1,
    sample: Annotated[int | None, Option(help="Keep this many pairs, drawn at random.")] = None,
    include: Include = None,
    encoding: Encoding = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read pairs of phrases, for probing an encoder.

    Reads PPDB 2.0 rules and ratings, MRPC, MultiMWA, jacana's JSON, and tables of pairs.

    \b
    Example:
      wordstab ingest paraphrases ppdb ppdb-sample.tsv
    """
    row = wordstab.ingest_paraphrases(
        name,
        paths,
        language=language,
        text_column=text_column,
        rating_column=rating_column,
        label_column=label_column,
        min_words=min_words,
        sample=sample,
        include=include,
        encoding=encoding,
        replace=replace,
        db=db,
    )
    say(
        f"{name}: {counted(row['pairs'], 'pair')} of {counted(row['phrases'], 'distinct phrase')}; "
        f"{row['rated_pairs']:,} rated, {row['aligned_pairs']:,} aligned."
    )
    suggest(db, "analyze", "paraphrases", name, "google-bert/bert-base-uncased")


@analyze.command("paraphrases")
@with_formats
def analyze_paraphrases(
    paraphrases: Paraphrases,
    model: Annotated[str, Argument(help="A model's name on the Hugging Face hub, or its folder.")],
    special_tokens: Annotated[
        bool,
        Option("--special-tokens", help="Average [CLS] and [SEP] into a phrase, as Burdick did."),
    ] = False,
    device: Annotated[
        str | None, Option(help="Such as cpu or cuda:1. Default: a GPU if there is one.")
    ] = None,
    threads: Annotated[int | None, Option(min=1, help="Default: one for each core.")] = None,
    replace: Annotated[bool, Option("--replace", help="Encode again from the start.")] = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Run an encoder over paraphrases, layer by layer.

    Needs the extra `neural`. After an interruption, the same command goes on.

    \b
    Example:
      wordstab analyze paraphrases ppdb google-bert/bert-base-uncased
    """
    report = wordstab.analyze_paraphrases(
        paraphrases,
        model,
        special_tokens=special_tokens,
        device=device,
        threads=threads,
        replace=replace,
        db=db,
    )
    if not printer.prints_data(report.layers, whole=report):
        say(f"{report.encoder} on {report.paraphrases}. Layer 0 is the embeddings.")
        print_filled(report.layers)


@analyze.command()
@with_formats
def baseline(
    paraphrases: Paraphrases,
    ensemble: Ensemble,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Score an ensemble on rated paraphrases, beside encoders.

    \b
    Example:
      wordstab ingest paraphrases ppdb ppdb-sample.tsv
      wordstab analyze baseline ppdb speeches
    """
    rows = wordstab.analyze_baseline(paraphrases, ensemble, db=db)
    if not printer.prints_data(rows):
        print_table(rows)
