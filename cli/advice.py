"""The command that says which words to trust."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Ensemble, K
from wordstab.cli.output import counted, percent, print_table, say, say_of_training

if TYPE_CHECKING:
    from wordstab.compute.training.advice import Advice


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
    """Say which words are reliable, and how many runs to use.

    \b
    Example:
      wordstab advise speeches --min-stability 0.6
    """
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
    say_of_training(advice.vary, advice.caveat)


def _about_runs(advice: "Advice") -> str:
    if advice.std_error is None:
        return "A standard error needs three runs; add one, and ask again."
    now = f"With {advice.runs} runs, a word's standard error is about {advice.std_error:.3f}"
    if advice.runs_needed is None:
        return f"{now}; no ensemble is large enough for {advice.max_error:g}."
    if advice.runs_needed <= advice.runs:
        return f"{now}, which is within {advice.max_error:g}."
    return f"{now}; {advice.runs_needed} runs would bring it to {advice.max_error:g}."
