"""The command that reads lexicons."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import ingest
from wordstab.cli.options import DEFAULT_DB, AsCsv, AsJson, Db, Encoding, Replace
from wordstab.cli.output import check_formats, print_data, print_table
from wordstab.ingest.lexicons import LexiconFormat


@ingest.command()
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
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Read word features: tags, senses, norms, or your own.

    Takes tagged text (word/tag) and its tag map, CoNLL-U, WordNet's index and exception files,
    CMUdict, stopword lists, and any table with a column of words.
    """
    options = dict(locals())
    check_formats(options.pop("as_csv"), options.pop("as_json"))
    rows = wordstab.ingest_lexicon(**options)
    if not print_data(rows, as_csv, as_json):
        print_table(rows)
