"""The command that shows one word."""

import re
from typing import Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Ensemble, K
from wordstab.cli.output import counted, percent, print_filled, say, say_of_training
from wordstab.showing.significance import CITABLE, share_interval

_CONTEXT = 90  # characters on each side of the word


@app.command()
@with_formats
def word(
    ensemble: Ensemble,
    word: Annotated[str, Argument(help="The word, or the id of an imported vector.")],
    k: K = None,
    sentences: Annotated[int, Option(help="Sentences to show from the corpus.")] = 3,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Show a word's stability, and which of its neighbours hold.

    \b
    Example:
      wordstab word speeches liberty
    """
    report = wordstab.word(ensemble, word, k=k, sentences=sentences, db=db)
    about = {"word": report.word, "stability": report.stability, "std_error": report.std_error}
    if printer.prints_data([about | row for row in report.neighbors], whole=report):
        return
    facts = [report.pos, report.frequency and counted(report.frequency, "occurrence")]
    known = ", ".join(fact for fact in facts if fact)
    say(f"{report.word} in {report.ensemble}" + (f" ({known})" if known else ""))
    interval = ""
    if report.std_error is not None:
        low, high = share_interval(report.stability, report.std_error)
        interval = f" (95% interval {percent(low)} to {percent(high)})"
    say(
        f"Stability {percent(report.stability)}{interval}: two runs share "
        f"{report.stability * report.k:.1f} of its {report.k} nearest neighbours."
    )
    citable = [row for row in report.neighbors if row["is_citable"]]
    others = report.neighbors[len(citable) :]
    say()
    say(f"{'Neighbours that' if citable else 'No neighbour'} can be cited ({CITABLE}).")
    if citable:
        _print_neighbors(citable, report.runs)
    if others:
        say()
        say("These may owe their place to chance, or to a few documents:")
        _print_neighbors(others[: report.k], report.runs)
    if rest := others[report.k :]:
        say(f"and {len(rest)} more, in at most {counted(rest[0]['runs'], 'run')} (--csv lists all)")
    say_of_training(report.vary, report.caveat)
    if report.examples:
        say()
    for example in report.examples:
        say(f"{example['document']}: {_excerpt(example['sentence'], report.word)}")


def _print_neighbors(rows: list[dict[str, Any]], runs: int) -> None:
    print_filled(
        [
            {
                "neighbour": row["neighbor"],
                "found": f"in {row['runs']} of {runs} runs",
                "mean rank": f"{row['mean_rank']:9.1f}",
                "cosine": row["mean_similarity"],
                "uses": row["frequency"],
                "documents": row["documents"],
            }
            for row in rows
        ]
    )


def _excerpt(sentence: str, word: str) -> str:
    """The part of a long sentence that is around the word."""
    spelling = re.escape(word)
    found = re.search(rf"\b{spelling}\b", sentence, re.I) or re.search(spelling, sentence, re.I)
    if not found:  # a lemma, which the text may spell otherwise
        return sentence
    start, end = max(found.start() - _CONTEXT, 0), found.end() + _CONTEXT
    before, after = sentence[start : found.start()], sentence[found.end() : end]
    if start:
        before = "…" + before.split(" ", 1)[-1]
    if end < len(sentence):
        after = after.rsplit(" ", 1)[0] + "…"
    return before + found[0] + after
