"""Contrasts, timelines and uses as people read them in a terminal."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from wordstab.cli.output import (
    Figure,
    print_filled,
    print_table,
    printable,
    say,
    suggest,
    thousands,
)
from wordstab.showing.messages import counted, shortened
from wordstab.showing.significance import LEVEL, is_significant

if TYPE_CHECKING:
    from wordstab.compute.texts.answers import Answer
    from wordstab.compute.texts.contrast import ContrastResult
    from wordstab.compute.texts.timeline import TimelineResult
    from wordstab.compute.texts.uses import UsesResult
    from wordstab.db import Row

_WORDS_SHOWN, _GROUPS_SHOWN, _SENTENCES_A_SIDE = 20, 12, 2
_IN_A_CELL, _IN_A_LINE = 3, 6  # context words
_CHARACTERS_A_SIDE, _METADATA_SHOWN = 70, 4
_TRACK = 21  # characters, from a position of -0.5 to one of 1.5


def print_contrast(
    result: "ContrastResult",
    top: int | None,
    all_words: bool,
    db: Path,
    division: Mapping[str, str | None],
) -> None:
    say(result.design)
    say()
    counts = ("documents", "clusters", "tokens")
    print_filled(
        [
            {result.covariate: group["side"]} | {name: thousands(group[name]) for name in counts}
            for group in result.groups[:_GROUPS_SHOWN]
        ]
    )
    if len(result.groups) > _GROUPS_SHOWN:
        say(f"... and {len(result.groups) - _GROUPS_SHOWN} more.")
    say()
    _say_verdict(result, "differ" if result.question == "groups" else "follow the trend")
    labels = [group["side"] for group in result.groups]
    _print_listing(result, top, all_words, lambda row: _sides_line(row, labels))
    for row in result.shown:
        _say_heading(row)
        for side in _of(row, result.sides):
            if side["context_words"] or len(labels) == 2:
                rate = f"{counted(side['frequency'], 'use')} ({side['per_million']:,.0f} a million)"
                _say_side(f"{result.covariate} {side['side']}: {rate}", side["context_words"])
                _quote_side(_of(row, result.sentences), side["place"])
    _say_footer(result, "contrast", result.contrast)
    if result.shown and not (word := result.shown[0]["word"]).startswith("-"):
        flags = [part for pair in division.items() if pair[1] for part in map(str, pair)]
        suggest(db, "uses", result.corpus, word, *flags)


def _sides_line(row: "Row", labels: Sequence[str]) -> "Row":
    if len(labels) > 2:
        near = _joined(row["context_apart"], _IN_A_LINE)
        return {
            "uses": thousands(row["frequency"]),
            "stands apart": row["apart"],
            "near it there": near,
        }
    return {"uses": _pair(row["frequency_a"], row["frequency_b"])} | {
        f"near it: {label}": _joined(row[column], _IN_A_CELL)
        for label, column in zip(labels, ("context_a", "context_b"), strict=True)
    }


def print_timeline(result: "TimelineResult", top: int | None, all_words: bool, db: Path) -> None:
    say(result.design)
    say()
    _say_verdict(result, "changed")
    if changed := result.changed_words:
        say(
            f"Of those, {result.breaks:,} changed at one time (a break) and "
            f"{result.drifts:,} slowly (a drift); for "
            f"{changed - result.breaks - result.drifts:,} it is unclear which."
        )

    def line(row: "Row") -> "Row":
        near = {side: _joined(row[f"context_{side}"], _IN_A_CELL) for side in ("before", "after")}
        return {"when": _when(row), "uses": thousands(row["frequency"])} | {
            f"near it {side}": words for side, words in near.items()
        }

    _print_listing(result, top, all_words, line)
    for row in result.shown:
        _say_heading(row, _when(row))
        print_table([_period_line(point, result.covariate) for point in _of(row, result.points)])
        for place, side in enumerate(("before", "after"), 1):
            if sentences := _of(row, result.sentences):
                uses = counted(row[f"frequency_{side}"], "use")
                _say_side(f"{side.capitalize()}: {uses}", row[f"context_{side}"])
                _quote_side(sentences, place)
    _say_footer(result, "timeline", result.timeline)
    if result.shown and not (word := result.shown[0]["word"]).startswith("-"):
        suggest(db, "plot", "timeline", result.timeline, word)


def _when(row: "Row") -> str:
    if row["shape"] is None:
        return ""
    onset, low, high = (
        row[f"{name}_date"] or (row[name] is not None and f"{row[name]:.10g}")
        for name in ("onset", "onset_low", "onset_high")
    )
    span = "" if low == high else f" ({low} to {high})"
    return {"break": f"break in {onset}", "drift": "drift", "unclear": "unclear"}[
        row["shape"]
    ] + span


def _period_line(point: "Row", covariate: str) -> "Row":
    track = ""
    if point["position"] is not None:
        low, middle, high = (
            min(max(round((point[name] + 0.5) * (_TRACK - 1) / 2), 0), _TRACK - 1)
            for name in ("position_low", "position", "position_high")
        )
        track = " " * low + "-" * (middle - low) + "o" + "-" * (high - middle)
    return {
        covariate: point["period_label"],
        "uses": thousands(point["uses"]),
        "earlier".center(_TRACK // 2 + 1) + "later".center(_TRACK // 2 - 1): track,
        "typically near it": _joined(point["context_words"], _IN_A_LINE),
    }


def _say_verdict(result: "Answer", verb: str) -> None:
    kind = "listed word" if result.is_listed else "word"
    tested = counted(result.tested_words, kind)
    say(f"{result.changed_words:,} of {tested} {verb} beyond chance (q < {LEVEL}).")
    if not result.changed_words and not result.is_listed:
        least = result.median_detectable_change
        say(
            "That does not show that they are alike: in a typical word, this design could detect "
            + (f"a change of about {least:.2f} or more." if least else "no change of any size.")
        )


def _print_listing(
    result: "Answer", top: int | None, all_words: bool, rest: "Callable[[Row], Row]"
) -> None:
    """The listed words, or else the content words that pass the test."""
    passed = [row for row in result.rows if is_significant(row["q_value"])]
    rows = [row for row in passed if all_words or row["is_content"]] or passed
    if result.is_listed:
        rows = [row for row in result.rows if row["q_value"] is not None]
    shown = rows[: top if top is not None or result.is_listed else _WORDS_SHOWN]
    if not shown:
        return
    say()
    print_table([_test_line(row, result.is_listed) | rest(row) for row in shown])
    if not result.encoder:
        say("A change runs from 0 (the same company of words) to about 1 (unrelated company).")
    if result.is_listed:
        say("Detectable is about the least change that the test would find, four times in five.")
    elif len(rows) < len(passed):
        say(f"Not listed: {len(passed) - len(rows):,} function words and numbers (--all-words).")


def _test_line(row: "Row", is_listed: bool) -> "Row":
    line = {
        "word": row["word"],
        "change": Figure(f"{row['change']:z.2f}"),
        "95% interval": _interval(row),
    }
    if not is_listed:
        return line | {"q": f"{row['q_value']:.1g}"}
    least = row["detectable_change"]
    return line | {
        "p": f"{row['p_value']:.2g}",
        "q": f"{row['q_value']:.2g}",
        "detectable": Figure("none" if least is None else f"{least:.2f}"),
    }


def _interval(row: "Row") -> str:
    return f"{row['change_low']:z.2f} to {row['change_high']:.2f}"


def _say_heading(row: "Row", when: str = "") -> None:
    verdict = when if is_significant(row["q_value"]) else "within chance"
    figures = f"change {row['change']:z.2f} ({_interval(row)}), q {row['q_value']:.2g}"
    say()
    typer.secho(printable(row["word"]), bold=True, nl=False)
    say(f": {', '.join(filter(None, (figures, verdict)))}")


def _say_side(title: str, context_words: Sequence[str] | None) -> None:
    say(f"  {title}" + (f", near {_joined(context_words, _IN_A_LINE)}" if context_words else ""))


def _quote_side(sentences: Sequence["Row"], place: int) -> None:
    for sentence in [each for each in sentences if each["place"] == place][:_SENTENCES_A_SIDE]:
        _quote(sentence)


def _quote(use: "Row") -> None:
    before = shortened(" ".join(f"{use['text_before']}.".split())[-2::-1], _CHARACTERS_A_SIDE)[::-1]
    after = shortened(" ".join(f".{use['text_after']}".split())[1:], _CHARACTERS_A_SIDE)
    word = typer.style(printable(use["as_written"]), bold=True, underline=True)
    typer.echo(f"    {printable(before)}{word}{printable(after)}")
    facts = [f"{key} {shortened(str(value), 30)}" for key, value in use["metadata"].items()]
    source = "; ".join(filter(None, (use["document"], ", ".join(facts[:_METADATA_SHOWN]))))
    typer.secho(printable(f"      ({source})"), dim=True)


def _say_footer(result: "Answer", kind: str, name: str) -> None:
    say()
    for caveat in result.caveats:
        say(caveat)
    if result.documents_left_out:
        say(f"{counted(result.documents_left_out, 'document')} played no part.")
    say(f"Stored as the {kind} {name!r}. Add --show WORD to read any tested word in full.")


def print_uses(result: "UsesResult") -> None:
    near = f" near {result.near!r}" if result.near else ""
    documents = counted(result.documents, "document")
    say(f"{counted(result.uses, 'use')} of {result.word!r}{near}, in {documents}.")
    for group in result.groups or [{"group": None}]:
        rows = [row for row in result.rows if row["group"] == group["group"]]
        if rows or result.by:
            say()
        if result.by:
            title = f"no {result.by}" if group["group"] is None else f"{result.by} {group['group']}"
            typer.secho(printable(title), bold=True, nl=False)
            say(
                f": {counted(group['uses'], 'use')} in {counted(group['documents'], 'document')} "
                f"({group['per_million']:,.0f} a million words)"
            )
        for row in rows:
            _quote(row)
    if 0 < len(result.rows) < result.uses:
        say()
        say(f"These {len(result.rows):,} are evenly spread; --top gives more, and --csv all.")


def _of(row: "Row", others: Sequence["Row"]) -> list["Row"]:
    return [each for each in others if each["word"] == row["word"]]


def _joined(words: Sequence[str] | None, most: int) -> str:
    return ", ".join((words or ())[:most])


def _pair(first: int, second: int) -> str:
    return Figure(f"{first:,} / {second:,}")
