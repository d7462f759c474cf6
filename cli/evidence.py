"""Commands that put error bars on what an ensemble says."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Ensemble, K
from wordstab.cli.output import counted, percent, print_table, say, say_if_one_text
from wordstab.cli.word_sets import word_set
from wordstab.significance import LEVEL, is_significant

if TYPE_CHECKING:
    from wordstab.compute.evidence.advice import Advice
    from wordstab.compute.evidence.intervals import Interval

_SET = "A file with one word a line, or a list with commas."


@app.command()
@with_formats
def similarity(
    ensemble: Ensemble,
    word: Annotated[str, Argument(help="A word.")],
    other: Annotated[str, Argument(help="Another word.")],
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Show two words' cosine and ranks, with intervals."""
    result = wordstab.similarity(ensemble, word, other, db=db)
    measures = ("cosine", "random_cosine", "rank", "reverse_rank")
    rows = [{"measure": name, **asdict(getattr(result, name))} for name in measures]
    if printer.prints_data(rows, whole=result):
        return
    word, other = result.word, result.other
    say(f"{word} and {other} in {ensemble}, over {counted(len(result.cosine.values), 'run')}")
    say()
    print_table(
        [
            _line("cosine", result.cosine, ".3f"),
            _line("cosine of two random words", result.random_cosine, ".3f"),
            _line(f"rank of {other} for {word}", result.rank, ",.0f"),
            _line(f"rank of {word} for {other}", result.reverse_rank, ",.0f"),
        ]
    )
    _say_what_varies(result.vary)


@app.command()
@with_formats
def association(
    ensemble: Ensemble,
    x: Annotated[str, Argument(help=f"The first targets. {_SET}")],
    y: Annotated[str, Argument(help="The second targets.")],
    a: Annotated[str, Argument(help="The first attributes.")],
    b: Annotated[str, Argument(help="The second attributes.")],
    encoding: Encoding = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Test whether X leans to A, and Y to B (WEAT)."""
    result = wordstab.association(
        ensemble, *(word_set(each, encoding) for each in (x, y, a, b)), db=db
    )
    effects = result.effect_size.values
    rows = [
        {"run": run, "effect_size": effect, "p_value": p}
        for run, (effect, p) in enumerate(zip(effects, result.run_p_values, strict=True), 1)
    ]
    if printer.prints_data(rows, whole=result):
        return
    for name, words in zip("XYAB", (result.x, result.y, result.a, result.b), strict=True):
        say(f"{name}: {', '.join(words)}")
    say()
    print_table([_line("effect size", result.effect_size, ".2f")])
    say()
    positive = sum(effect > 0 for effect in effects)
    say(f"X leans more to A than Y does in {positive} of {counted(len(effects), 'run')}.")
    say(
        f"p = {result.p_value:.2g} over the target words, for all runs together; "
        f"p < {LEVEL} in {counted(sum(map(is_significant, result.run_p_values)), 'run')} alone."
    )
    _say_what_varies(result.vary)


def _line(name: str, interval: "Interval", style: str) -> dict[str, str]:
    def span(low: float | None, high: float | None) -> str:
        return "needs two runs" if low is None else f"{low:{style}} to {high:{style}}"

    return {
        "": name,
        "mean": f"{interval.mean:{style}}",
        "95% for the mean": span(interval.low, interval.high),
        "95% for another run": span(interval.run_low, interval.run_high),
        "seen": span(min(interval.values), max(interval.values)),
    }


def _say_what_varies(vary: str | None) -> None:
    say_if_one_text(vary)
    if vary == "bootstrap":
        say("Each run is a resample of the texts, so cite the interval for another run.")


@app.command()
@with_formats
def advise(
    ensemble: Ensemble,
    min_stability: Annotated[float, Option(help="The stability of a reliable word.")] = 0.5,
    max_error: Annotated[float, Option(help="The standard error to get under.")] = 0.02,
    k: K = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Say which words are reliable, and how many runs to use."""
    advice = wordstab.advise(ensemble, min_stability=min_stability, max_error=max_error, k=k, db=db)
    if printer.prints_data(advice.bands, whole=advice):
        return
    say(
        f"{percent(advice.reliable_share)} of the words of {ensemble} are reliable: two runs share "
        f"at least {min_stability * 100:g}% of their {advice.k} nearest neighbours."
    )
    if advice.reliable_from:
        say(f"From {counted(advice.reliable_from, 'occurrence')} up, most words are reliable.")
    elif advice.bands[-1]["min_frequency"]:
        say("No frequency is high enough to make most words reliable; look each word up.")
    say(_about_runs(advice))
    say()
    print_table(
        [
            {
                "frequency": f"{low:,} to {2 * low - 1:,}" if low else "unknown",
                "words": band["words"],
                "median stability": f"{percent(band['median_stability']):>16}",
                "reliable": f"{percent(band['reliable_share']):>8}",
                "standard error": band["std_error"],
                "runs needed": band["runs_needed"],
            }
            for band in advice.bands
            for low in [band["min_frequency"]]
        ]
    )
    say_if_one_text(advice.vary)


def _about_runs(advice: "Advice") -> str:
    if advice.std_error is None:
        return "A standard error needs three runs; add one, and ask again."
    now = f"With {advice.runs} runs, a word's standard error is about {advice.std_error:.3f}"
    if advice.runs_needed is None:
        return f"{now}; no ensemble is large enough for {advice.max_error:g}."
    if advice.runs_needed <= advice.runs:
        return f"{now}, which is within {advice.max_error:g}."
    return f"{now}; {advice.runs_needed} runs would bring it to {advice.max_error:g}."
