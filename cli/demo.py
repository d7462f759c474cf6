"""The command that shows what wordstab does."""

import sys
from typing import Annotated

from typer import Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.options import DEFAULT_DB, Db
from wordstab.cli.output import percent, print_table, say, suggest
from wordstab.cli.site import serve

_CONTRASTED_WORDS, _CONTEXT_WORDS = 8, 3


@app.command()
def demo(
    serving: Annotated[
        bool,
        Option("--serve/--no-serve", help="Serve the site afterwards, if run from a terminal."),
    ] = True,
    db: Db = DEFAULT_DB,
) -> None:
    """Run the main job and a contrast on a piece of Wikipedia.

    \b
    Example:
      wordstab demo --no-serve
    """
    found = wordstab.demo(db=db)
    say(f"{found.corpus['documents']} articles, {found.corpus['tokens']:,} tokens.")
    say(f"Of a word's {found.ensembles[0].k} nearest neighbours, two runs share on average:")
    for summary in sorted(found.ensembles, key=lambda each: each.vary != "seed"):
        luck = "training alone" if summary.vary == "seed" else "training and of the texts"
        say(f"  {percent(summary.mean_stability)} with the luck of {luck} ({summary.ensemble})")
    say(f"Most stable frequent words:  {', '.join(found.ensembles[0].most_stable)}")
    say(f"Least stable frequent words: {', '.join(found.ensembles[0].least_stable)}")
    say(
        f"A word's features explain {percent(found.explanation.held_out_r2)} of the differences "
        f"in stability; {found.explanation.features[0]['feature']} matters most."
    )
    say()
    word = found.word
    say(f"The neighbours of {word.word!r} ({percent(word.stability)} stable):")
    for is_citable, heading in ((True, "can be cited"), (False, "may be chance")):
        neighbors = [row["neighbor"] for row in word.neighbors if row["is_citable"] == is_citable]
        say(f"  {heading}: {', '.join(neighbors[: word.k]) or 'none'}")
    say()
    contrast = found.contrast
    say(
        f"Wikipedia and Australian news use {contrast.changed_words:,} of "
        f"{contrast.tested_words:,} words differently. Among them:"
    )
    print_table(
        [
            {
                "word": row["word"],
                "near it in Wikipedia": ", ".join(row["context_a"][:_CONTEXT_WORDS]),
                "near it in the news": ", ".join(row["context_b"][:_CONTEXT_WORDS]),
            }
            for row in contrast.rows[: contrast.changed_words]
            if row["is_content"] and row["context_a"] and row["context_b"]
        ][:_CONTRASTED_WORDS]
    )
    say()
    if serving and sys.stdout.isatty():
        serve(port=0, examples=True, db=db)
    else:
        suggest(db, "serve", "--examples")
