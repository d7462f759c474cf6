"""The command that reads lexicons."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import ingest
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Replace
from wordstab.cli.output import print_table
from wordstab.ingest.lexicons import LexiconFormat


@ingest.command()
@with_formats
def lexicon(
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    language: Annotated[str, Option(help="ISO 639 code of the words' language.")] = "eng",
    name: Annotated[str | None, Option(help="Default: from the file, folder or archive.")] = None,
    format: Annotated[
        LexiconFormat | None, Option(help="Default: told from each file's name and start.")
    ] = None,
    word_column: Annotated[str | None, Option(help="A table's column of words.")] = None,
    encoding: Encoding = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Read word features: tags, senses, norms, or your own.

    Takes tagged text (word/tag) and its tag map, CoNLL-U, WordNet's index and exception files,
    CMUdict, stopword lists, and any table with a column of words.

    \b
    Example:
      wordstab ingest lexicon lexicons/norms.csv
    """
    rows = wordstab.ingest_lexicon(
        paths,
        language=language,
        name=name,
        format=format,
        word_column=word_column,
        encoding=encoding,
        replace=replace,
        db=db,
    )
    if not printer.prints_data(rows):
        print_table(rows)
