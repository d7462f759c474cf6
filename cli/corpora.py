"""Commands that make corpora."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.app import ingest
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Include, Replace, Strict
from wordstab.cli.output import counted, say, suggest
from wordstab.reading import CorpusFormat, Unit

Name = Annotated[str, Argument(help="A name for the new corpus.")]


@ingest.command()
def corpus(
    name: Name,
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    language: Annotated[str | None, Option(help="ISO 639 code, such as en or fra.")] = None,
    format: Annotated[
        CorpusFormat | None, Option(help="Default: told from each file's name and start.")
    ] = None,
    encoding: Encoding = None,
    include: Include = None,
    exclude: Annotated[
        list[str] | None, Option(help="Leave out files that match; repeatable.")
    ] = None,
    strict: Strict = False,
    text_column: Annotated[str | None, Option(help="The table column that holds the text.")] = None,
    text_element: Annotated[str | None, Option(help="The XML element that holds the text.")] = None,
    metadata: Annotated[Path | None, Option(help="A table with a row for each document.")] = None,
    metadata_key: Annotated[
        str | None, Option(help="That table's column of document names.")
    ] = None,
    name_pattern: Annotated[
        str | None, Option(help="Metadata in file names, such as '{year}_{author}'.")
    ] = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Do not lower-case.")] = False,
    keep_punctuation: Annotated[
        bool, Option("--keep-punctuation", help="Keep punctuation marks as tokens.")
    ] = False,
    tokenized: Annotated[bool, Option("--tokenized", help="Split at white space alone.")] = False,
    unit: Annotated[Unit, Option(help="What a token of CoNLL-U is.")] = "form",
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read text into a corpus."""
    _report(
        wordstab.ingest_corpus(
            name,
            paths,
            language=language,
            format=format,
            encoding=encoding,
            include=include,
            exclude=exclude,
            strict=strict,
            text_column=text_column,
            text_element=text_element,
            metadata=metadata,
            metadata_key=metadata_key,
            name_pattern=name_pattern,
            keep_case=keep_case,
            keep_punctuation=keep_punctuation,
            tokenized=tokenized,
            unit=unit,
            replace=replace,
            db=db,
        ),
        db,
    )


@ingest.command()
def subset(
    name: Name,
    corpus: Annotated[str, Argument(help="The corpus to take documents from.")],
    where: Annotated[
        str | None, Option(help="SQL condition on the documents' metadata, such as 'year < 1900'.")
    ] = None,
    max_tokens: Annotated[
        int | None, Option(help="Keep a random choice of documents that fits in this many tokens.")
    ] = None,
    seed: Annotated[int, Option(help="Seed of that choice.")] = 1,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Make a corpus of some of another's documents."""
    _report(
        wordstab.ingest_subset(
            name, corpus, where=where, max_tokens=max_tokens, seed=seed, replace=replace, db=db
        ),
        db,
    )


def _report(row: dict[str, Any], db: Path) -> None:
    say(
        f"{row['corpus']}: {counted(row['documents'], 'document')}, "
        f"{counted(row['sentences'], 'sentence')}, {counted(row['tokens'], 'token')}, "
        f"{counted(row['types'], 'distinct word')}."
    )
    suggest(db, "train", row["corpus"])
