"""Commands that give a figure to cite, or its difference between ensembles."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Ensemble, Jobs, ReplaceResult, Scheduler
from wordstab.cli.output import counted, print_filled, print_table, say, suggest
from wordstab.cli.word_sets import word_set
from wordstab.showing.messages import first_few
from wordstab.showing.significance import LEVEL, is_significant

if TYPE_CHECKING:
    from wordstab.compute.texts.axes.association import Association
    from wordstab.compute.texts.axes.axis import Axis
    from wordstab.compute.texts.axes.intervals import Interval
    from wordstab.compute.texts.axes.similarity import Similarity

log = logging.getLogger(__name__)

Row = dict[str, Any]
_SET = "A file with one word a line, or a list with commas."
Against = Annotated[
    list[str] | None,
    Option("--against", help="Give this ensemble's difference from the first; repeatable."),
]
MatchSizes = Annotated[
    bool, Option(help="For a difference, train a larger corpus again at the smallest one's size.")
]
Name = Annotated[
    str | None, Option("--name", help="Store it under this name. Default: one made from its words.")
]


@app.command()
@with_formats
def axis(
    ensemble: Ensemble,
    negative: Annotated[str, Argument(help=f"The words of one pole. {_SET}")],
    positive: Annotated[str, Argument(help="The words of the other pole.")],
    words: Annotated[
        str | None, Option(help="The words to place. Default: those at each end.")
    ] = None,
    against: Against = None,
    top: Annotated[int, Option(help="Without --words, the words to show at each end.")] = 15,
    all_words: Annotated[
        bool, Option("--all-words", help="Without --words, take function words too.")
    ] = False,
    match_sizes: MatchSizes = True,
    name: Name = None,
    replace: ReplaceResult = False,
    encoding: Encoding = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Place words on an axis, such as from men to women.

    \b
    Example:
      wordstab axis late peace,friendship war,enemy --words army,treaty
    """
    result = wordstab.axis(
        ensemble,
        word_set(negative, encoding),
        word_set(positive, encoding),
        words=None if words is None else word_set(words, encoding),
        against=against,
        top=top,
        all_words=all_words,
        match_sizes=match_sizes,
        name=name,
        replace=replace,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    if _prints_data(printer, result.rows, result):
        return
    say(f"Negative: {first_few(result.negative, 12)}")
    say(f"Positive: {first_few(result.positive, 12)}")
    if words is None:
        chosen = "that moved furthest each way" if against else "that hold at each end in all runs"
        say(f"These are the words {chosen}.")
    say()
    _print_scores(result, is_listed=words is not None)
    say()
    for row in result.ensembles:
        say(
            _about_axis(row, [each for each in result.poles if each["ensemble"] == row["ensemble"]])
        )
    _finish("axis", result, db)


def _print_scores(result: "Axis", is_listed: bool) -> None:
    means = [row | {"word": "(mean)"} for row in result.ensembles if is_listed]
    rows = [(row, "score") for row in result.rows] + [(row, "mean_score") for row in means]
    if len(result.ensembles) > 1:
        firsts = {
            r["word"]: r[f"matched_{it}"] for r, it in rows if r["ensemble"] == result.ensemble
        }
        lines = [
            {"word": row["word"], f"in {result.ensemble}": _Fixed(firsts[row["word"]])}
            | {"against": row["ensemble"], "score": _Fixed(row[f"matched_{value}"])}
            | _difference(row)
            for row, value in rows
            if row["ensemble"] != result.ensemble
        ]
    else:
        lines = [
            {"word": row["word"], "score": _Fixed(row[value])}
            | {"95% interval": _span(row["low"], row["high"])}
            | {"changes sides without": row.get("flipped_by")}
            for row, value in rows
        ]
    if lines:
        print_filled(lines)


def _about_axis(row: Row, poles: Sequence[Row]) -> str:
    facts = []
    if row["consistency"] is not None:
        facts.append(f"Two runs' scores correlate {row['consistency']:.2f}.")
    if known := [each for each in poles if each["correlation_without"] is not None]:
        strongest = min(known, key=lambda each: each["correlation_without"])
        facts.append(
            f"The pole word that matters most is {strongest['word']!r}: the scores without it "
            f"correlate {strongest['correlation_without']:.2f} with these."
        )
    return f"{row['ensemble']}: {' '.join(facts) or 'One run, and one word at each pole.'}"


@app.command()
@with_formats
def similarity(
    ensemble: Ensemble,
    word: Annotated[str, Argument(help="A word.")],
    other: Annotated[str, Argument(help="Another word.")],
    against: Against = None,
    match_sizes: MatchSizes = True,
    name: Name = None,
    replace: ReplaceResult = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Show two words' cosine and ranks, with intervals.

    \b
    Example:
      wordstab similarity late war enemy
    """
    result = wordstab.similarity(
        ensemble,
        word,
        other,
        against=against,
        match_sizes=match_sizes,
        name=name,
        replace=replace,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    measures = ("cosine", "random_cosine", "rank", "reverse_rank")
    rows = [{"measure": each, **asdict(getattr(result, each))} for each in measures]
    if _prints_data(printer, result.rows if against else rows, result):
        return
    word, other = result.word, result.other
    if against:
        say(f"The cosine of {word} and {other}, and its difference from that in {ensemble}")
        say()
        _print_series(result.rows, "cosine")
    else:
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
        _say_which_to_cite(result.vary)
    _finish("similarity", result, db)


@app.command()
@with_formats
def association(
    ensemble: Ensemble,
    x: Annotated[str, Argument(help=f"The first targets. {_SET}")],
    y: Annotated[str, Argument(help="The second targets.")],
    a: Annotated[str, Argument(help="The first attributes.")],
    b: Annotated[str, Argument(help="The second attributes.")],
    against: Against = None,
    match_sizes: MatchSizes = True,
    name: Name = None,
    replace: ReplaceResult = False,
    encoding: Encoding = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Test whether X leans to A, and Y to B (WEAT).

    \b
    Example:
      wordstab association late army,navy schools,teachers war,enemy family,children
    """
    result = wordstab.association(
        ensemble,
        *(word_set(each, encoding) for each in (x, y, a, b)),
        against=against,
        match_sizes=match_sizes,
        name=name,
        replace=replace,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    effects = result.effect_size.values
    rows = [
        {"run": run, "effect_size": effect, "p_value": p}
        for run, (effect, p) in enumerate(zip(effects, result.run_p_values, strict=True), 1)
    ]
    if _prints_data(printer, result.rows if against else rows, result):
        return
    for role, words in zip("XYAB", (result.x, result.y, result.a, result.b), strict=True):
        say(f"{role}: {', '.join(words)}")
    say()
    if against:
        _print_series(result.rows, "effect_size")
    else:
        print_table([_line("effect size", result.effect_size, ".2f")])
        say()
        positive = sum(effect > 0 for effect in effects)
        alone = counted(sum(map(is_significant, result.run_p_values)), "run")
        say(f"X leans more to A than Y does in {positive} of {counted(len(effects), 'run')}.")
        say(
            f"p = {result.p_value:.2g} over the target words, for all runs together; "
            f"p < {LEVEL} in {alone} alone."
        )
        _say_which_to_cite(result.vary)
    _finish("association", result, db)


class _Fixed(float):
    """A number that a table shows to three decimals, however small it is."""

    def __format__(self, style: str) -> str:
        return super().__format__(".3f")


def _span(low: float | None, high: float | None, style: str = ".3f") -> str | None:
    return None if low is None else f"{low:{style}} to {high:{style}}"


def _difference(row: Row) -> Row:
    return {
        "difference": None if row["difference"] is None else _Fixed(row["difference"]),
        "its 95% interval": _span(row["difference_low"], row["difference_high"]),
        "p": row["p_value"],
        "q": row["q_value"],
    }


def _print_series(rows: Sequence[Row], value: str) -> None:
    is_matched = any(row[value] != row[f"matched_{value}"] for row in rows)
    print_filled(
        [
            {"ensemble": row["ensemble"], value.replace("_", " "): _Fixed(row[value])}
            | {"95% interval": _span(row["low"], row["high"])}
            | {"at matched size": _Fixed(row[f"matched_{value}"]) if is_matched else None}
            | _difference(row)
            | ({} if rows[2:] else {"q": None})
            for row in rows
        ]
    )


def _line(name: str, interval: "Interval", style: str) -> Row:
    return {
        "": name,
        "mean": f"{interval.mean:{style}}",
        "95% for the mean": _span(interval.low, interval.high, style) or "needs two runs",
        "95% for another run": _span(interval.run_low, interval.run_high, style)
        or "needs two runs",
        "seen": _span(min(interval.values), max(interval.values), style),
    }


def _say_which_to_cite(vary: str | None) -> None:
    if vary == "bootstrap":
        say("Each run is a resample of the texts, so cite the interval for another run.")


def _unsaid_caveats(result: "Axis | Similarity | Association") -> list[str]:
    from wordstab.compute.texts.axes.caveats import LEFT_OUT  # of which there has been a warning

    return [row["sentence"] for row in result.caveats if row["caveat"] != LEFT_OUT]


def _prints_data(
    printer: Printer, rows: Sequence[Row], result: "Axis | Similarity | Association"
) -> bool:
    for sentence in _unsaid_caveats(result) if printer.as_csv else ():
        log.info(sentence)
    return printer.prints_data(rows, whole=result)


def _finish(kind: str, result: "Axis | Similarity | Association", db: Path) -> None:
    if sentences := _unsaid_caveats(result):
        say()
    for sentence in sentences:
        say(sentence)
    if result.name:
        suggest(db, "plot", kind, result.name)
