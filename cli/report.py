"""The command that writes a report for a paper."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.options import DEFAULT_DB, Db, Documents, Examples, ReplaceFile
from wordstab.cli.output import counted, say
from wordstab.showing.messages import first_few

_NAMES_SHOWN = 10


@app.command()
def report(
    names: Annotated[
        list[str], Argument(help="Ensembles, studies, analyses or corpora; globs will do.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", help="The file to write, ending in .md or .tex.")
    ],
    top: Annotated[int, Option(min=0, help="Words in each ranked list.")] = 20,
    examples: Examples = False,
    documents: Documents = False,
    replace: ReplaceFile = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write methods, results and caveats for a paper.

    \b
    Example:
      wordstab report speeches -o report.md
    """
    written = wordstab.report(
        names, output, top=top, examples=examples, documents=documents, replace=replace, db=db
    )
    say(f"Wrote {written.path}.")
    for heading, covered in (("Ensembles", written.ensembles), ("Analyses", written.analyses)):
        if covered:
            say(f"{heading}: {first_few(covered, _NAMES_SHOWN)}.")
    say(
        f"{written.study_file.parent} has {counted(len(written.charts), 'chart')}, "
        f"{written.bibliography.name}, and {written.study_file.name}, which repeats the work"
        f"{' once those gaps are filled' if written.gaps else ''}."
    )
