"""The results: for each section, its sentences, tables, charts and caveats."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from wordstab.compute.texts.axes.caveats import of_ensembles
from wordstab.db import Row, Session
from wordstab.db.ensembles import training_caveats
from wordstab.options.depths import headline_k
from wordstab.publish.charts.interface import SUBJECTS, Data, NothingToDrawError
from wordstab.publish.charts.registry import CHARTS
from wordstab.publish.charts.rendering import render
from wordstab.showing.progress import with_progress
from wordstab.workflows.report.blocks import Block, Heading, Items, Paragraph, Picture
from wordstab.workflows.report.scope import Scope
from wordstab.workflows.report.sections import SECTIONS, Section
from wordstab.workflows.report.tables import Table, count, interval, percent, rows_about, text

_CHARTED_ROWS = 3
_OVERVIEW = Table(
    "The mean stability of each ensemble's words.",
    "ensemble_stability",
    [
        text("ensemble"),
        text("varied", "vary"),
        count("runs"),
        count("words"),
        count("k"),
        percent("stability", "mean_stability"),
        interval("stability_", format=".1%"),
    ],
)


@dataclass
class Findings:
    session: Session
    scope: Scope
    top: int
    folder: str  # as the report refers to it
    format: str  # of the charts
    charts: dict[str, bytes] = field(default_factory=dict)  # by file name

    def blocks(self) -> Iterator[Block]:
        if several := [each for each in self.scope.ensembles if len(each.runs) > 1]:
            yield Heading("Stability", 2)
            yield _OVERVIEW.grid(
                [
                    row | {"vary": each.vary, "runs": len(each.runs)}
                    for each in several
                    for row in self.session.select(
                        _OVERVIEW.source, ensemble=each.name, k=headline_k(each.ks)
                    )
                ]
            )
            yield from caveats([it.sentence for it in of_ensembles(several)])
        yield from caveats(training_caveats(self.session, self.scope.ensembles))
        for section, subject in with_progress("Writing", self._subjects(), "section"):
            if body := list(self._section(section, subject)):
                yield Heading(section.title.format_map(subject), 2)
                yield from body

    def _subjects(self) -> list[tuple[Section, Row]]:
        """Results with one subject, such as an ensemble's benchmarks, share a section."""
        scope = self.scope
        things = [
            ("ensemble", {"name": each.name, "ks": each.ks})
            for each in scope.ensembles
            if ("ensemble", each.name) in scope.shown and len(each.runs) > 1
        ]
        things += [(kind, {"name": name}) for kind, name in scope.shown if kind == "study"]
        things += [(each.kind, each.settings) for each in scope.analyses]
        found: list[tuple[Section, Row]] = []
        for kind, section in SECTIONS.items():
            for settings in (settings for its_kind, settings in things if its_kind == kind):
                if (pair := (section, section.subject(settings))) not in found:
                    found.append(pair)
        return found

    def _section(self, section: Section, subject: Row) -> Iterator[Block]:
        summaries = rows_about(self.session, section.summary, subject) if section.summary else []
        yield from (Paragraph(section.says(row)) for row in summaries)
        rows: list[Row] = []
        for table in section.tables:
            if rows := table.rows(self.session, subject, self.top):
                yield table.grid(rows)
        if section.examples and rows:
            shown = subject | {"word": [row["word"] for row in rows], "rank": 1}
            if sentences := section.examples.rows(self.session, shown, self.top):
                yield section.examples.grid(sentences)
        warned = [sentence for row in summaries for sentence in section.warns(row)]
        if "kind" in subject:
            warned += [
                row["sentence"] for row in rows_about(self.session, "caveats", subject, ["place"])
            ]
        yield from caveats(warned)
        for name in section.charts:
            columns = SUBJECTS[CHARTS[name].subject][1]
            is_whole = subject.keys() >= set(columns)
            for about in [subject] if is_whole else rows[:_CHARTED_ROWS]:
                with suppress(NothingToDrawError):
                    yield self._picture(name, {it: about[it] for it in columns}, subject.get("k"))

    def _picture(self, name: str, subject: Row, k: int | None) -> Picture:
        chart = CHARTS[name]
        content = render(chart, Data(self.session.select, subject, k), self.format)
        file = f"{len(self.charts) + 1:02}-{name}.{self.format}"
        self.charts[file] = content
        caption = f"{chart.title} ({', '.join(subject.values())}). {chart.caption}"
        return Picture(f"{self.folder}/{file}", caption)


def caveats(sentences: Sequence[str]) -> Iterator[Block]:
    if sentences:
        yield Paragraph("Caveats:")
        yield Items(sentences)
