"""Drawing charts: one into a file for a paper, or all into a site."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from matplotlib.figure import Figure

from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.ensembles import require_measured
from wordstab.db.lookup import require_word
from wordstab.db.names import Kind, require, require_analysis
from wordstab.db.sql_files import sql_text
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.annotations import Positive
from wordstab.options.arguments import PathLike
from wordstab.publish.chart_files import ChartFile, chart_path, written
from wordstab.publish.charts.interface import SUBJECTS, Data, NothingToDrawError
from wordstab.publish.charts.registry import CHARTS
from wordstab.publish.charts.rendering import drawn, render
from wordstab.publish.tables import select
from wordstab.publish.topics import topic_of
from wordstab.showing.progress import with_progress
from wordstab.values.word_lists import as_typed, look_up

_OF_WORDS, _MOST_PANELS = ("contrast word", "timeline word"), 24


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
    k: Positive | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> ChartFile:
    """Write one of the site's charts as SVG, PNG or PDF.

    Returns its path, which also has the matplotlib `figure` that you can restyle and then `save`.

    Args:
        chart: A kind of chart, as `list_charts` gives them.
        names: What to draw it for: a study, an ensemble and a word, and so on. A timeline or a
            contrast takes several words.
        output: The file to write, ending in .svg, .png or .pdf. By default, CHART.svg.
        k: How many neighbours to compare. By default, 10.
        replace: Overwrite a file that someone else wrote or edited.

    Example:
        >>> chart = wordstab.plot("neighbors", "speeches", "liberty", output="liberty.svg")
        >>> chart.figure.set_size_inches(6, 4)
        >>> chart.save("liberty.pdf").name
        'liberty.pdf'
    """
    path = chart_path(output or "chart.svg")
    figure, _ = figure_and_rows(chart, names, k, db)
    return written(figure, path if output else path.with_stem(chart), replace, Database(db).paths)


def figure_and_rows(
    chart: str, names: Sequence[str], k: int | None, db: DatabasePath
) -> tuple[Figure, list[Row]]:
    """The chart, and the data that it shows."""
    if chart not in CHARTS:
        hint = did_you_mean(chart, CHARTS) or " `wordstab plot` lists them."
        raise NotFoundError(f"There is no chart {chart!r}.{hint}")
    kind = CHARTS[chart]
    columns = SUBJECTS[kind.subject][1]
    if len(names) < len(columns) or (len(names) > len(columns) and kind.subject not in _OF_WORDS):
        raise InputError(f"Name what to draw: `wordstab plot {chart} {' '.join(columns).upper()}`.")
    with Database(db).read() as session:
        subject = _stored_subject(session, kind.subject, tuple(names))
        try:
            data = Data(session.select, dict(zip(columns, subject, strict=True)), k)
            return drawn(kind, data), data.shown
        except NothingToDrawError:
            needs = kind.needs or f"rows of {kind.relation}, from `{topic_of(kind.relation)[1]}`"
            raise NotFoundError(
                f"There is nothing to draw for {' and '.join(map(repr, names))}"
                f"{f' at --k {k}' if k else ''}: the chart needs {needs}."
            ) from None


def _stored_subject(session: Session, subject: str, names: tuple[str, ...]) -> tuple[Any, ...]:
    """The names as the database has them, or an error that says which it lacks."""
    if subject == "word":
        return names[0], require_word(session, require_measured(session, names[0]), names[1])
    if subject in _OF_WORDS:
        return names[0], _tested_words(session, subject.split()[0], *names)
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


def _tested_words(session: Session, kind: str, name: str, *typed: str) -> list[str]:
    require_analysis(session, kind, name)
    [summary] = session.select(f"{kind}_summary", **{kind: name})
    views = f"{kind}s", f"frequency_{kind}s"  # one for each measure
    tested = {row["word"] for view in views for row in session.select(view, **{kind: name})}
    language = session.select("corpora", corpus=summary["corpus"])[0]["language"]
    words = [word for each in typed for word in ([each] if each in tested else as_typed(each))]
    found, missing = look_up(words, tested, language)
    if missing:
        raise NotFoundError(
            f"{name!r} did not test {missing[0]!r}.{did_you_mean(missing[0], tested)}"
        )
    if not 1 <= len(found) <= _MOST_PANELS:
        raise InputError(f"The number of words is {len(found)}; give 1 to {_MOST_PANELS}.")
    return found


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
