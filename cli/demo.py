"""The command that shows what wordstab does."""

import sys
from typing import Annotated

from typer import Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.options import DEFAULT_DB, Db
from wordstab.cli.output import percent, say, suggest
from wordstab.cli.site import serve


@app.command()
def demo(
    serving: Annotated[
        bool,
        Option("--serve/--no-serve", help="Serve the site afterwards, if run from a terminal."),
    ] = True,
    db: Db = DEFAULT_DB,
) -> None:
    """Run the main job on a piece of Wikipedia.

    \b
    Example:
      wordstab demo --no-serve
    """
    found = wordstab.demo(db=db)
    say(f"{found.corpus['documents']} articles, {found.corpus['tokens']:,} tokens.")
    for summary in found.ensembles:
        say(
            f"{summary.ensemble}: two runs share {percent(summary.mean_stability)} of a word's "
            f"{summary.k} nearest neighbours, on average."
        )
    say(f"Most stable frequent words:  {', '.join(found.ensembles[0].most_stable)}")
    say(f"Least stable frequent words: {', '.join(found.ensembles[0].least_stable)}")
    say(
        f"A word's features explain {percent(found.explanation.held_out_r2)} of the differences "
        f"in stability; {found.explanation.features[0]['feature']} matters most."
    )
    say()
    word = found.word
    say(f"The neighbours of {word.word!r} ({percent(word.stability)} stable):")
    for runs in range(word.runs, 0, -1):
        if neighbors := [row["neighbor"] for row in word.neighbors if row["runs"] == runs]:
            say(f"  in {runs} of {word.runs} runs: {', '.join(neighbors)}")
    say()
    if serving and sys.stdout.isatty():
        serve(port=0, examples=True, db=db)
    else:
        suggest(db, "serve")
