"""The commands that do more than call their function, or whose CSV is not its main table."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import wordstab
from wordstab.cli.deriving import Call
from wordstab.cli.formats import Rows, spread
from wordstab.cli.receipts import LISTED, previewed
from wordstab.cli.statuses import INTERRUPTED
from wordstab.errors import InputError
from wordstab.showing.blocks import Next

_USES_SHOWN, _USES_A_GROUP = 20, 3
_OF_STORING = ("name", "jobs", "replace", "db")


def demo(
    call: Call,
    serving: Annotated[
        bool,
        Option("--serve/--no-serve", help="Serve the site afterwards, if run from a terminal."),
    ] = True,
) -> None:
    blocks = call.result().blocks()
    if serving and sys.stdout.isatty():
        call.say(blocks)
        _serve(port=0, examples=True, db=call.db)
    else:
        call.say([*blocks, Next(["serve", "--examples"])])


def ingest(
    call: Call,
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    preview: Annotated[
        bool, Option("--preview", help="Show what would be read, and store nothing.")
    ] = False,
) -> None:
    if preview:
        reading = {name: it for name, it in call.given.items() if name not in _OF_STORING}
        call.say(previewed(wordstab.preview_corpus(paths, **reading)))
    else:
        call.show(call.result(paths=paths))


def serve(call: Call) -> None:
    _serve(**call.given)


def _serve(**arguments: Any) -> None:
    try:
        wordstab.serve(**arguments)
    except KeyboardInterrupt:  # the usual way to stop, which needs no message
        raise typer.Exit(INTERRUPTED) from None


def ranking(call: Call, **asked: Any) -> None:
    """The table for people counts its words after it has chosen them."""
    call.show(call.result() if call.formats.are_asked else call.result(top=None), **asked)


def compare(call: Call) -> None:
    from wordstab.workflows.compare_files import as_ensemble

    given = dict(call.given)
    reading = {name: given.pop(name) for name in call.command.reads_vectors if name in given}
    for place, side in enumerate("ab"):
        own = {
            name: it[place] if type(it) is list and len(it) == 2 else it
            for name, it in reading.items()
        }
        given[side] = as_ensemble(given[side], own, call.db)
    ranking(replace(call, given=given))


def question(
    call: Call,
    all_words: Annotated[
        bool, Option("--all-words", help="List function words and numbers too.")
    ] = False,
) -> None:
    ranking(call, all_words=all_words)


def uses(call: Call) -> None:
    from wordstab.compute.texts.uses import COLUMNS

    if "sample" in call.given and not call.formats.are_asked:
        raise InputError("A sample is for a spreadsheet; add `--csv > uses.csv`.")
    if call.formats.are_asked:
        result = call.result()
        call.formats.print(*spread(result.rows, COLUMNS, "metadata"), whole=result)
    else:
        few = _USES_A_GROUP if "by" in call.given else _USES_SHOWN
        call.show(call.result(top=call.given.get("top", few)))


def plot(
    call: Call,
    chart: Annotated[str | None, Argument(help="A kind of chart; none lists them.")] = None,
    names: Annotated[
        list[str] | None,
        Argument(help="What to draw it for: a study, an ensemble and a word, and so on."),
    ] = None,
) -> None:
    if chart is None:
        call.show(wordstab.list_charts())
    elif call.formats.are_asked:
        from wordstab.publish.plotting import figure_and_rows

        if "output" in call.given:
            call.result(chart, *names or ())
        call.formats.print(
            figure_and_rows(chart, names or (), call.given.get("k"), call.db)[1], None
        )
    else:
        call.say([f"Wrote {call.result(chart, *names or ())}"])


def remove(
    call: Call,
    words: Annotated[
        list[str],
        Argument(
            metavar="[KIND] NAME",
            help=f"A name, after its kind if need be: {', '.join(LISTED)}, or an analysis's.",
        ),
    ],
) -> None:
    if len(words) > 2:
        raise InputError("Remove one thing at a time: `wordstab remove [KIND] NAME`.")
    removed = call.result(words[-1], kind=words[0] if len(words) == 2 else None)
    call.say(f"Removed {row['kind']}: {row['name']}" for row in removed)


def word_rows(found: Any) -> Rows:
    about = {"word": found.word, "stability": found.stability, "std_error": found.std_error}
    return [about | row for row in found.neighbors]


def comparison_rows(found: Any) -> Rows:
    from wordstab.compute.comparing.comparison_section import with_listed

    return with_listed(found.rows, found.listed)


def similarity_rows(found: Any) -> Rows:
    if len(found.rows) > 1:
        return list(found.rows)
    measures = ("cosine", "random_cosine", "rank", "reverse_rank")
    return [{"measure": each, **asdict(getattr(found, each))} for each in measures]


def association_rows(found: Any) -> Rows:
    if len(found.rows) > 1:
        return list(found.rows)
    runs = enumerate(zip(found.effect_size.values, found.run_p_values, strict=True), 1)
    return [{"run": run, "effect_size": effect, "p_value": p} for run, (effect, p) in runs]
