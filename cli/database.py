"""Commands on the database as a whole."""

import os
import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, print_csv, with_formats
from wordstab.cli.options import DEFAULT_DB, Db
from wordstab.cli.output import print_table, say
from wordstab.errors import InputError

_ROWS_SHOWN = 1000
_LISTED = {
    "corpus": ("language", "documents", "tokens"),
    "ensemble": ("corpus", "algorithm", "vary", "runs", "k", "words", "mean_stability"),
    "study": ("ensembles",),
    "lexicon": ("language", "format", "words"),
    "benchmark": ("language", "task", "test_items"),
    "paraphrases": ("language", "pairs"),
    "series": ("checks",),
}


@app.command("list")
@with_formats
def list_contents(db: Db = DEFAULT_DB, *, printer: Printer) -> None:
    """List the corpora, ensembles and all else that is stored.

    \b
    Example:
      wordstab list
    """
    contents = wordstab.list_contents(db=db)
    if printer.prints_data(contents):
        return
    for number, kind in enumerate(dict.fromkeys(row["kind"] for row in contents)):
        if number:
            say()
        rows = [row | {kind: row["name"]} for row in contents if row["kind"] == kind]
        print_table(rows, (kind, *_LISTED.get(kind, ["description"])))
    if not contents:
        say("The database is empty. Start with `wordstab ingest corpus`.")


@app.command()
def remove(
    words: Annotated[
        list[str],
        Argument(
            metavar="[KIND] NAME",
            help=f"A name, after its kind if need be: {', '.join(_LISTED)}, or an analysis's.",
        ),
    ],
    cascade: Annotated[
        bool, Option("--cascade", help="Remove a corpus's subsets and ensembles too.")
    ] = False,
    language: Annotated[str | None, Option(help="Which of the lexicons with this name.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Remove something, with all results from it.

    \b
    Example:
      wordstab remove ensemble narrow
    """
    if len(words) > 2:
        raise InputError("Remove one thing at a time: `wordstab remove [KIND] NAME`.")
    kind = words[0] if len(words) == 2 else None
    for row in wordstab.remove(words[-1], kind=kind, cascade=cascade, language=language, db=db):
        say(f"Removed {row['kind']}: {row['name']}")


@app.command()
@with_formats
def merge(
    other: Annotated[Path, Argument(help="The database to take results from.")],
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Add another database's results to this one.

    \b
    Example:
      wordstab ingest corpus novels novels --db other.duckdb
      wordstab merge other.duckdb
    """
    added = wordstab.merge(other, db=db)
    if printer.prints_data(added, columns=("kind", "name")):
        return
    for row in added:
        say(f"Added {row['kind']}: {row['name']}")
    if not added:
        say(f"{db} already has all that {other} has.")


@app.command()
@with_formats
def sql(
    query: Annotated[str, Argument(help="A query, a .sql file, or - for standard input.")] = "-",
    write: Annotated[bool, Option("--write", help="Allow changes to the database.")] = False,
    spreadsheet: Annotated[
        bool, Option("--spreadsheet", help="Print CSV with the mark by which Excel knows UTF-8.")
    ] = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Run SQL on the database. `show tables` lists the relations.

    \b
    Example:
      wordstab sql "select ensemble, runs from ensembles"
    """
    from wordstab.db.user_sql import streamed

    if spreadsheet and printer.as_json:
        raise InputError("Choose one of --spreadsheet and --json.")
    with streamed(_query_text(query), write=write, db=db) as (columns, rows):
        if spreadsheet:
            sys.stdout.write("\ufeff")
            print_csv(rows, columns, printer.is_exact)
        elif not printer.prints_data(rows, columns=columns):
            print_table(list(islice(rows, _ROWS_SHOWN)), columns)
            if next(rows, None):
                typer.echo(f"These are the first {_ROWS_SHOWN:,} rows; --csv gives all.", err=True)


def _query_text(query: str) -> str:
    if query == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    # os.path's test, unlike pathlib's, takes a long query for no file and not for an error.
    is_file = os.path.isfile(query) or (query.endswith(".sql") and " " not in query)  # noqa: PTH113
    if not is_file:
        return query
    from wordstab.ingest.files.decoding import read_text

    return read_text(Path(query))
