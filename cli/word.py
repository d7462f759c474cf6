"""The command that shows one word."""

import re
from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Ensemble, K
from wordstab.cli.output import counted, percent, print_table, say, say_if_one_text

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
    error = "" if report.std_error is None else f" (standard error {percent(report.std_error)})"
    say(
        f"Stability {percent(report.stability)}{error}: two runs share "
        f"{report.stability * report.k:.1f} of its {report.k} nearest neighbours."
    )
    say()
    shown = report.neighbors[: 2 * report.k]
    print_table(
        [
            {
                "neighbour": row["neighbor"],
                "found": f"in {row['runs']} of {report.runs} runs",
                "mean rank": f"{row['mean_rank']:9.1f}",
                "cosine": row["mean_similarity"],
            }
            for row in shown
        ]
    )
    if rest := report.neighbors[len(shown) :]:
        say(f"and {len(rest)} more, in at most {counted(rest[0]['runs'], 'run')} (--csv lists all)")
    say_if_one_text(report.vary)
    if report.examples:
        say()
    for example in report.examples:
        say(f"{example['document']}: {_excerpt(example['sentence'], report.word)}")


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
