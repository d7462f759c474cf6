"""The command that writes Parquet."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.options import DEFAULT_DB, Db, Documents, Examples, ReplaceFile
from wordstab.cli.output import counted, say


@app.command()
def export(
    directory: Annotated[Path, Argument(help="A new folder, or an earlier export to replace.")],
    relation: Annotated[
        list[str] | None, Option(help="Write only this relation; repeatable.")
    ] = None,
    skip_empty: Annotated[bool, Option(help="Leave out the relations that have no rows.")] = True,
    examples: Examples = False,
    documents: Documents = False,
    replace: ReplaceFile = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the results as Parquet files with a manifest.

    \b
    Example:
      wordstab export parquet
    """
    files = wordstab.export_parquet(
        directory,
        relation=relation,
        skip_empty=skip_empty,
        examples=examples,
        documents=documents,
        replace=replace,
        db=db,
    )
    relations = counted(len({file["relation"] for file in files}), "relation")
    rows = counted(sum(file["rows"] for file in files), "row")
    megabytes = sum(file["size"] for file in files) / 1e6
    say(f"Wrote {relations} to {directory}: {rows}, {megabytes:,.1f} MB.")
    if not (documents or relation):
        say("The documents' names and metadata stay out; --documents adds them.")
    say(f"{directory / 'datapackage.json'} describes the files.")
