"""The command that gates a retraining."""

import sys
from typing import Annotated

import typer
from typer import Option

from wordstab.cli.deriving import Call
from wordstab.cli.parameters import word_set
from wordstab.cli.statuses import CHECK_FAILED, drop_output
from wordstab.errors import InputError


def run(
    call: Call,
    words: Annotated[
        list[str] | None,
        Option(
            help="Check only these: a file with one a line, or a list with commas. Each must pass."
        ),
    ] = None,
    min_slice_overlap: Annotated[
        list[str] | None,
        Option(
            help="For every slice, or as NAME=0.7 for one. By default, --min-overlap. Repeatable."
        ),
    ] = None,
    markdown: Annotated[
        str | None,
        Option(help="Also write a summary for a pull request here; - prints it.", metavar="<path>"),
    ] = None,
) -> None:
    if markdown == "-" and call.formats.are_asked:
        raise InputError("Give --markdown a file, since --csv or --json prints already.")
    encoding = call.given.get("encoding", [None])[0]
    result = call.result(
        word_lists={each: word_set(each, encoding) for each in words or ()},
        min_slice_overlap=_slice_thresholds(min_slice_overlap or []),
        markdown=None if markdown == "-" else markdown,
    )
    try:
        if markdown == "-":
            sys.stdout.write(result.to_markdown())
        else:
            call.show(result)
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader that stops early, such as `head`, must not turn a failure into a pass.
        drop_output()
    if not result.passed:
        raise typer.Exit(CHECK_FAILED)


def _slice_thresholds(typed: list[str]) -> dict[str, float]:
    thresholds: dict[str, float] = {}
    for each in typed:
        name, _, number = each.rpartition("=")
        try:
            share = float(number)
        except ValueError:
            raise InputError(f"--min-slice-overlap is {each!r}; give 0.6, or NAME=0.6.") from None
        if thresholds.setdefault(name or "*", share) is not share:
            raise InputError(
                f"--min-slice-overlap is given twice for {name or 'every slice'}; keep one."
            )
    return thresholds
