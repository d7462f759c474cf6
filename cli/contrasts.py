"""Commands that ask who uses a word differently, since when, and in which sentences."""

from typing import Annotated

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.contrast_output import print_contrast, print_timeline, print_uses
from wordstab.cli.formats import Printer, spread, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Jobs, ReplaceResult, Scheduler
from wordstab.cli.word_sets import word_set

_USES_SHOWN, _USES_A_GROUP = 20, 3

Corpus = Annotated[str, Argument(help="Name of a corpus.")]
Breaks = Annotated[
    str | None, Option(help="Numbers or dates at which periods start, such as 1900,1945.")
]
Step = Annotated[
    str | None, Option(help="Length of a period, such as 10; for dates also 6m, 2w or 10d.")
]
Within = Annotated[
    list[str] | None,
    Option(help="A column to hold fixed, such as genre, or year:10 for decades; repeatable."),
]
Cluster = Annotated[
    str | None, Option(help="The column of what was really sampled, such as speaker.")
]
Name = Annotated[str | None, Option(help="A name for the result. Default: made from the design.")]
Words = Annotated[
    str | None, Option(help="Test only these: a file with one a line, or a list with commas.")
]
MinCount = Annotated[int, Option(help="Uses that a word needs on each side to be tested.")]
Encoder = Annotated[
    str | None, Option(help="Read the --words with this Hugging Face model, or one in a folder.")
]
MaxUses = Annotated[int | None, Option(help="Uses of each word to encode. Default: 400.")]
Device = Annotated[str | None, Option(help="Where the encoder runs, such as cpu or cuda.")]
Show = Annotated[
    str | None, Option(help="Words to show in full, with their sentences: a list with commas.")
]
Top = Annotated[
    int | None, Option(min=0, help="Words to list. Default: 20, or all with --csv or --json.")
]
AllWords = Annotated[bool, Option("--all-words", help="List function words and numbers too.")]


@app.command()
@with_formats
def contrast(
    corpus: Corpus,
    other: Annotated[
        str | None, Argument(help="A second corpus, if the two are the groups.")
    ] = None,
    by: Annotated[
        str | None, Option(help="The metadata column of the groups, or of numbers for a trend.")
    ] = None,
    groups: Annotated[
        str | None, Option(help="Compare only these values of the column: a list with commas.")
    ] = None,
    breaks: Breaks = None,
    step: Step = None,
    within: Within = None,
    cluster: Cluster = None,
    name: Name = None,
    words: Words = None,
    min_count: MinCount = 20,
    encoder: Encoder = None,
    max_uses: MaxUses = None,
    device: Device = None,
    show: Show = None,
    top: Top = None,
    all_words: AllWords = False,
    encoding: Encoding = None,
    replace: ReplaceResult = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Find the words that groups of documents use differently.

    \b
    Example:
      wordstab contrast speeches --by year --breaks 1870
    """
    result = wordstab.contrast(
        corpus,
        other,
        by=by,
        groups=groups,
        breaks=breaks,
        step=step,
        within=within,
        cluster=cluster,
        name=name,
        words=None if words is None else word_set(words, encoding),
        min_count=min_count,
        encoder=encoder,
        max_uses=max_uses,
        device=device,
        show=show,
        top=_for_data(printer, top),
        replace=replace,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    if not printer.prints_data(result.rows, whole=result):
        division = {"--by": by, "--breaks": breaks, "--step": step}
        print_contrast(result, top, all_words, db, division)


@app.command()
@with_formats
def timeline(
    corpus: Corpus,
    by: Annotated[str, Option(help="The metadata column of years, other numbers, or dates.")],
    breaks: Breaks = None,
    step: Step = None,
    within: Within = None,
    cluster: Cluster = None,
    name: Name = None,
    words: Words = None,
    min_count: MinCount = 20,
    encoder: Encoder = None,
    max_uses: MaxUses = None,
    device: Device = None,
    show: Show = None,
    top: Top = None,
    all_words: AllWords = False,
    encoding: Encoding = None,
    replace: ReplaceResult = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Find the words whose use changed over time, and when.

    \b
    Example:
      wordstab timeline speeches --by year --words energy,security
    """
    result = wordstab.timeline(
        corpus,
        by=by,
        breaks=breaks,
        step=step,
        within=within,
        cluster=cluster,
        name=name,
        words=None if words is None else word_set(words, encoding),
        min_count=min_count,
        encoder=encoder,
        max_uses=max_uses,
        device=device,
        show=show,
        top=_for_data(printer, top),
        replace=replace,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    if not printer.prints_data(result.rows, whole=result):
        print_timeline(result, top, all_words, db)


def _for_data(printer: Printer, top: int | None) -> int | None:
    """The table for people counts its words after it has chosen them."""
    return top if printer.as_csv or printer.as_json else None


@app.command()
@with_formats
def uses(
    corpus: Corpus,
    word: Annotated[str, Argument(help="The word.")],
    near: Annotated[str | None, Option(help="Only uses that have this word nearby.")] = None,
    window: Annotated[int, Option(help="How many places away --near may be.")] = 6,
    where: Annotated[
        str | None, Option(help="A SQL condition on the metadata, such as 'year < 1900'.")
    ] = None,
    by: Annotated[str | None, Option(help="A metadata column to group the uses by.")] = None,
    breaks: Breaks = None,
    step: Step = None,
    top: Annotated[
        int | None,
        Option(
            min=0,
            help="Sentences of each group. Default: a few, or all with --csv or --json.",
        ),
    ] = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Read the sentences in which a word stands.

    \b
    Example:
      wordstab uses speeches liberty --where 'year < 1900'
    """
    from wordstab.compute.texts.uses import COLUMNS

    if top is None and not (printer.as_csv or printer.as_json):
        top = _USES_A_GROUP if by else _USES_SHOWN
    result = wordstab.uses(
        corpus,
        word,
        near=near,
        window=window,
        where=where,
        by=by,
        breaks=breaks,
        step=step,
        top=top,
        db=db,
    )
    rows, columns = spread(result.rows, COLUMNS, "metadata")
    if not printer.prints_data(rows, whole=result, columns=columns):
        print_uses(result)
