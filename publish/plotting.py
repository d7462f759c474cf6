"""Drawing charts: one into a file for a paper, or all into a site."""

import json
import sqlite3
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import cast

from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.ensembles import require_measured
from wordstab.db.lookup import require_word
from wordstab.db.names import Kind, require, require_analysis
from wordstab.db.sql_files import sql_text
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.arguments import PathLike
from wordstab.publish.chart_files import ChartFile, chart_path, written
from wordstab.publish.charts.interface import SUBJECTS, Data, NothingToDrawError
from wordstab.publish.charts.registry import CHARTS
from wordstab.publish.charts.rendering import drawn, render
from wordstab.publish.tables import select
from wordstab.publish.topics import topic_of
from wordstab.showing.progress import with_progress
from wordstab.values.word_lists import look_up


def list_charts() -> list[Row]:
    """The kinds of chart that `plot` draws, and what each is drawn for.

    Example:
        >>> "neighbors" in [row["chart"] for row in wordstab.list_charts()]
        True
    """
    return [
        {"chart": name, "for": chart.subject, "shows": chart.title, "view": chart.relation}
        for name, chart in CHARTS.items()
    ]


def plot(
    chart: str,
    *names: str,
    output: PathLike | None = None,
    k: int | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> ChartFile:
    """Write a chart of a word, an ensemble, a study or an analysis, and return its path.

    The path also has the matplotlib `figure`, which you can restyle and then `save`.

    Args:
        chart: A kind of chart, as `list_charts` gives them.
        names: What to draw it for: a study, an ensemble and a word, and so on.
        output: The file to write, ending in .svg, .png or .pdf. By default, CHART.svg.
        k: How many neighbours to compare. By default, 10.
        replace: Overwrite a file that someone else wrote or edited.

    Example:
        >>> chart = wordstab.plot("neighbors", "speeches", "liberty", output="liberty.svg")
        >>> chart.figure.set_size_inches(6, 4)
        >>> chart.save("liberty.pdf").name
        'liberty.pdf'
    """
    if chart not in CHARTS:
        hint = did_you_mean(chart, CHARTS) or " `wordstab plot` lists them."
        raise NotFoundError(f"There is no chart {chart!r}.{hint}")
    kind, path = CHARTS[chart], chart_path(output or f"{chart}.svg")
    if k is not None and k < 1:
        raise InputError("Give a --k of 1 or more.")
    columns = SUBJECTS[kind.subject][1]
    if len(names) != len(columns):
        raise InputError(f"Name what to draw: `wordstab plot {chart} {' '.join(columns).upper()}`.")
    with Database(db).read() as session:
        names = _stored_subject(session, kind.subject, names)
        try:
            data = Data(session.select, dict(zip(columns, names, strict=True)), k)
            figure = drawn(kind, data)
        except NothingToDrawError:
            needs = kind.needs or f"rows of {kind.relation}, from `{topic_of(kind.relation)[1]}`"
            raise NotFoundError(
                f"There is nothing to draw for {' and '.join(map(repr, names))}"
                f"{f' at --k {k}' if k else ''}: the chart needs {needs}."
            ) from None
    return written(figure, path, replace, Database(db).paths)


def _stored_subject(session: Session, subject: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """The names as the database has them, or an error that says which it lacks."""
    if subject == "word":
        return names[0], require_word(session, require_measured(session, names[0]), names[1])
    if subject == "timeline word":
        require_analysis(session, "timeline", names[0])
        tested = {row["word"] for row in session.select("timelines", timeline=names[0])}
        corpus = session.select("timeline_summary", timeline=names[0])[0]["corpus"]
        language = session.select("corpora", corpus=corpus)[0]["language"]
        if found := look_up(names[1:], tested, language)[0]:
            return names[0], found[0]
        raise NotFoundError(
            f"{names[0]!r} did not test {names[1]!r}.{did_you_mean(names[1], tested)}"
        )
    if subject not in ("ensemble", "study", "series", "comparison", "encoding"):
        require_analysis(session, subject, names[0])
        return names
    if subject != "encoding":
        kind = cast(Kind, "ensemble" if subject == "comparison" else subject)
        for name in names:
            require(session, kind, name)
        reverse = {"ensemble_a": names[-1], "ensemble_b": names[0]}
        is_reversed = subject == "comparison" and session.find("comparison_summary", **reverse)
        return names[::-1] if is_reversed else names
    paraphrases, encoder = names
    require(session, "paraphrases", paraphrases)
    encoders = [row["encoder"] for row in session.select("encodings", paraphrases=paraphrases)]
    if encoder not in encoders:
        hint = did_you_mean(encoder, encoders) or " Run `wordstab analyze paraphrases SET MODEL`."
        raise NotFoundError(f"{encoder!r} has not been run on {paraphrases!r}.{hint}")
    return names


def store_charts(path: Path) -> int:
    """Draw every chart that a site's tables have rows for, into its file, and count them."""
    with closing(sqlite3.connect(path)) as connection, connection:
        rows_of = partial(select, connection)
        wanted = [
            (name, Data(rows_of, dict(zip(columns, subject, strict=True))))
            for kind, (relation, columns) in SUBJECTS.items()
            if "word" not in columns
            for subject in sorted({tuple(row[c] for c in columns) for row in rows_of(relation)})
            for name, chart in CHARTS.items()
            if chart.subject == kind
        ]
        for name, data in with_progress("Drawing charts", wanted, "chart"):
            with suppress(NothingToDrawError):
                svg = render(CHARTS[name], data, "svg").decode()
                table = [list(row) for row in data.shown[:1]]
                table += [list(row.values()) for row in data.shown]
                subject = "\n".join(data.subject.values())
                row = (name, subject, svg[svg.index("<svg") :], json.dumps(table))
                connection.execute(sql_text("queries/site/add_chart"), row)
        return connection.total_changes
