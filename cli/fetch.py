"""The command that downloads public data."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.options import DEFAULT_DB, Db, Mirror
from wordstab.cli.output import counted, say, suggest


@app.command()
def fetch(
    collection: Annotated[
        Literal[
            "bibles",
            "sotu",
            "english",
            "treebanks",
            "paraphrases",
            "wals",
            "lexicons",
            "benchmarks",
        ],
        Argument(help="What to download."),
    ],
    mirror: Mirror = None,
    include: Annotated[
        list[str] | None, Option(help="Fetch only files that match; repeatable.")
    ] = None,
    cache: Annotated[
        Path | None,
        Option(envvar="WORDSTAB_CACHE", help="Where to keep them. Default: your cache folder."),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Download public texts, WALS, lexicons or benchmarks.

    \b
    Example:
      wordstab fetch wals --cache data
    """
    fetched = wordstab.fetch(collection, mirror=mirror, include=include, cache=cache)
    files = counted(len(fetched.files), "file")
    say(f"{files} in {fetched.folder}: {fetched.downloaded:,} new, and all hashes checked.")
    for credit in fetched.credits:
        say(credit)
    if collection == "sotu":
        pattern = ("--name-pattern", "{year}_{president}_{party}", "--language", "en")
        suggest(db, "ingest", "corpus", "sotu", str(fetched.folder), *pattern)
    elif collection in ("bibles", "wals", "lexicons"):
        suggest(
            db, "ingest", "lexicon" if collection == "lexicons" else collection, str(fetched.folder)
        )
    elif collection != "benchmarks":
        held = sorted({file.partition("/")[0] for file in fetched.files})
        say(f"It has a folder for each of {', '.join(held)}.")
    elif cache:
        say(f"`wordstab evaluate` finds them while WORDSTAB_CACHE is {cache}.")
