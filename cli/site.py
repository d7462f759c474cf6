"""The commands that make the site and its charts."""

from pathlib import Path
from shlex import quote
from typing import Annotated

from typer import Argument, Exit, Option

import wordstab
from wordstab.cli.app import INTERRUPTED, app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Documents, Examples, K, ReplaceFile
from wordstab.cli.output import counted, print_table, say


@app.command()
def publish(
    directory: Annotated[Path, Argument(help="A new or empty folder, or an earlier site.")],
    ensemble: Annotated[
        list[str] | None,
        Option("--ensemble", help="Publish only this one; a name or glob, repeatable."),
    ] = None,
    study: Annotated[
        list[str] | None,
        Option("--study", help="Publish only this study; a name or glob, repeatable."),
    ] = None,
    title: Annotated[str | None, Option(help="The site's title. Default: as before.")] = None,
    description: Annotated[str | None, Option(help="A paragraph for the home page.")] = None,
    license: Annotated[str | None, Option(help="The data's licence, or its address.")] = None,
    source: Annotated[str | None, Option(help="Credit for the data, or its address.")] = None,
    examples: Examples = False,
    documents: Documents = False,
    base_url: Annotated[
        str | None,
        Option(help="Serve under this prefix, such as /words/. Default: as before, or /."),
    ] = None,
    allow_sql: Annotated[
        bool | None,
        Option("--allow-sql/--no-sql", help="Let visitors run SQL. Default: as before, or yes."),
    ] = None,
    replace: ReplaceFile = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a site that stock Datasette can serve.

    \b
    Example:
      wordstab publish site --ensemble speeches --title Speeches
    """
    site = wordstab.publish_site(
        directory,
        ensemble=ensemble or None,
        study=study or None,
        title=title,
        description=description,
        license=license,
        source=source,
        examples=examples,
        documents=documents,
        base_url=base_url,
        allow_sql=allow_sql,
        replace=replace,
        db=db,
    )
    say(
        f"Published {counted(site.ensembles, 'ensemble')} in {site.directory}: "
        f"{counted(site.tables, 'table')}, {counted(site.charts, 'chart')}, "
        f"{site.bytes / 1e6:,.1f} MB."
    )
    say(f"Next: datasette {quote(str(site.directory))}")


@app.command()
def serve(
    port: Annotated[int, Option(help="The port; 0 takes any free one.")] = 8001,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    examples: Examples = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Browse the database as a site on this machine.

    \b
    Example:
      wordstab serve --port 8001
    """
    try:
        wordstab.serve(host=host, port=port, examples=examples, db=db)
    except KeyboardInterrupt:
        raise Exit(INTERRUPTED) from None


@app.command()
@with_formats
def plot(
    chart: Annotated[str | None, Argument(help="A kind of chart; none lists them.")] = None,
    names: Annotated[
        list[str] | None,
        Argument(help="What to draw it for: a study, an ensemble and a word, and so on."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="An .svg, .png or .pdf file. Default: CHART.svg."),
    ] = None,
    k: K = None,
    replace: ReplaceFile = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Write one of the site's charts as SVG, PNG or PDF.

    \b
    Example:
      wordstab plot neighbors speeches liberty -o liberty.pdf
    """
    if chart is not None:
        path = wordstab.plot(chart, *names or (), output=output, k=k, replace=replace, db=db)
        say(f"Wrote {path}")
    elif not printer.prints_data(kinds := wordstab.list_charts()):
        print_table(kinds)
