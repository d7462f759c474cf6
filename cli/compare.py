"""Commands that hold two ensembles or files against each other."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Jobs, Ks, Scheduler
from wordstab.cli.output import (
    Figure,
    counted,
    percent,
    print_table,
    say,
    suggest,
)
from wordstab.cli.word_sets import word_set
from wordstab.showing.significance import LEVEL, is_significant

if TYPE_CHECKING:
    from wordstab.compute.comparing.comparison import Comparison
    from wordstab.db import Row


_WORDS_SHOWN = 20
_NEIGHBORS_SHOWN = 3
_NOTABLE_RATIO = 3
_NOTABLE_Z = 1


@app.command()
@with_formats
def compare(
    a: Annotated[str, Argument(help="The first ensemble, such as the earlier period.")],
    b: Annotated[str, Argument(help="The second ensemble.")],
    k: Ks = None,
    splits: Annotated[
        int, Option(help="Random splits of two corpora to train as the control; 0 for no test.")
    ] = 20,
    min_count: Annotated[
        int, Option(help="Test only words that each of two corpora has this often.")
    ] = 20,
    words: Annotated[
        str | None, Option(help="List only these: a file with one a line, or a list with commas.")
    ] = None,
    top: Annotated[
        int | None, Option(min=0, help="Words to list. Default: 20, or all with --csv or --json.")
    ] = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Find the words that differ between two ensembles.

    \b
    Example:
      wordstab compare speeches narrow --top 10
    """
    result = wordstab.compare(
        a,
        b,
        k=k,
        splits=splits,
        min_count=min_count,
        words=None if words is None else word_set(words, encoding),
        top=top if printer.as_csv or printer.as_json else None,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    listed = {row["word"]: row for row in result.listed}
    unknown: Row = dict.fromkeys(next(iter(result.listed), ()))
    rows = [row | listed.get(row["word"], unknown | {"word": row["word"]}) for row in result.rows]
    if printer.prints_data(rows, whole=result):
        return
    say(f"{a} and {b} share {counted(result.words, 'word')}.")
    figures = {
        "between them": result.mean_overlap,
        "between random splits": result.floor if result.noise == "splits" else None,
        f"within {a}": result.stability_a,
        f"within {b}": result.stability_b,
    }
    known = (f"{percent(share)} {where}" for where, share in figures.items() if share is not None)
    say(f"Overlap of the {result.k} nearest neighbours: {', '.join(known)}.")
    _say_test(result)
    offered = [row for row in rows if row["is_content"] or words is not None] or rows
    shown = offered[: _WORDS_SHOWN if top is None and words is None else top]
    if not shown:
        return
    say()
    print_table([_line(row, result) for row in shown])
    if result.listed:
        say(
            "Detectable is about the least fall in agreement that the test would find, four "
            "times in five."
        )
    if any(_is_shifted(row) for row in shown):
        say(
            f"* At least {_NOTABLE_RATIO} times as common on one side. The test allows for that "
            "only roughly, so read examples."
        )
    if (
        result.stability_b is not None
        and _has_changed(shown[0])
        and not shown[0]["word"].startswith("-")
    ):
        suggest(db, "word", b, shown[0]["word"])


def _say_test(result: "Comparison") -> None:
    if result.noise == "none":
        say(
            "Noise: none, so nothing was tested. A test needs --splits for two corpora, and "
            "otherwise two runs on each side."
        )
        return
    if result.noise == "splits":
        say(f"Noise: {result.splits} random splits of the two corpora's pooled documents.")
    else:
        say("Noise: the ensembles' own runs. This tests the models, not the texts behind them.")
    often = f" seen {result.min_count} times on each side" if result.min_count else ""
    if result.median_z is None:
        say(f"No word{often} could be tested; lower --min-count, or add text.")
        return
    say(
        f"{result.changed_words:,} of {counted(result.tested_words, 'word')}{often} changed "
        f"(q < {LEVEL})."
    )
    if listed := result.listed:
        say(
            f"Of the {counted(len(listed), 'listed word')}, with q over those alone, "
            f"{sum(map(_has_changed, listed)):,} changed."
        )
    if result.median_z > _NOTABLE_Z:
        say(
            f"The two differ throughout (median z {result.median_z:.1f}), so go by the size of "
            "a change."
        )


def _q(row: "Row") -> float | None:
    return cast("float | None", row["listed_q_value" if "listed_q_value" in row else "q_value"])


def _has_changed(row: "Row") -> bool:
    return is_significant(_q(row))


def _is_shifted(row: "Row") -> bool:
    ratio = row["frequency_ratio"]
    return bool(ratio and max(ratio, 1 / ratio) >= _NOTABLE_RATIO)


def _line(row: "Row", result: "Comparison") -> "Row":
    line = {
        "word": row["word"],
        "change": Figure(f"{row['change']:z.2f}"),
        "agreement": round(row["agreement"], 3),
    }
    if result.tested_words:
        is_tested = row["z"] is not None
        line["expected"] = row["expected_agreement"]
        line["z"] = f"{row['z']:5.1f}" if is_tested else None
        if result.listed:
            line["p"] = f"{row['p_value']:.2g}" if is_tested else None
        line["q"] = f"{_q(row):.2g}" if is_tested else None
        line["changed"] = ("yes" if _has_changed(row) else "no") if is_tested else "untested"
        if result.listed:
            line["detectable"] = row["detectable_fall"]
    line["overlap"] = f"{percent(row['overlap']):>7}"
    if any(each["frequency_ratio"] for each in result.rows):
        counts = f"{row['frequency_a'] or 0:,} to {row['frequency_b'] or 0:,}"
        line["frequency"] = counts + ("*" if _is_shifted(row) else "")
    return line | {side: ", ".join(row[side][:_NEIGHBORS_SHOWN]) for side in ("lost", "gained")}
