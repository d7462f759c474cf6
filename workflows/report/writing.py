"""Putting a report together, and writing it without losing anything of the user's."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from wordstab.db import Database, DatabasePath, Session
from wordstab.db.leaving import Leaving
from wordstab.db.names import names_of
from wordstab.errors import InputError
from wordstab.options.annotations import Count
from wordstab.options.arguments import Names, PathLike, as_names, as_path
from wordstab.showing import latex, markdown
from wordstab.showing.blocks import Block, Heading, Items, Paragraph, as_document
from wordstab.showing.messages import first_few, log
from wordstab.showing.reports import Report
from wordstab.system.outputs import OutputFile, Written, digest_of, replacing
from wordstab.workflows.report.findings import Findings
from wordstab.workflows.report.methods import methods
from wordstab.workflows.report.record import gaps, record
from wordstab.workflows.report.references import Bibliography
from wordstab.workflows.report.repeating import study_file
from wordstab.workflows.report.scope import scope_of
from wordstab.workflows.report.sources import sources_of

# By the file's ending: its writer, and the format of its charts.
_FORMATS: dict[str, tuple[Callable[[Sequence[Block]], str], str]] = {
    ".md": (markdown.write, "png"),
    ".markdown": (markdown.write, "png"),
    ".tex": (latex.write, "pdf"),
}
_STUDY, _BIBLIOGRAPHY, _MANIFEST = "study.toml", "references.bib", ".wordstab-report.json"


@dataclass(frozen=True)
class WrittenReport(Report):
    path: Path
    study_file: Path
    bibliography: Path
    charts: list[Path]
    ensembles: list[str]
    analyses: list[str]  # each as its kind and subject
    gaps: list[str]  # why the study file may not repeat the work as it stands


def report(
    names: Names,
    output: PathLike,
    *,
    top: Count = 20,
    examples: bool = False,
    documents: bool = False,
    replace: bool = False,
    db: DatabasePath = None,
) -> WrittenReport:
    """Write methods, results and caveats for a paper.

    A folder beside the report gets the charts, the references and a study file that repeats the
    work.

    Args:
        names: Names of ensembles, studies, analyses or corpora, or globs. An analysis is also
            included if all that it reads is named.
        output: The file to write, ending in .md or .tex.
        top: How many words each ranked list has.
        examples: Quote sentences behind the words of contrasts and timelines, with their
            documents' names.
        documents: Include the documents' names and metadata, and the conditions and patterns that
            chose and cleaned them. The study file needs those, if the work had any.
        replace: Overwrite a file that someone else wrote or edited.

    Example:
        >>> wordstab.report("speeches", "report.md").path.name
        'report.md'
    """
    path, patterns = as_path(output), as_names(names)
    if not patterns:
        raise InputError("Name an ensemble, a study or an analysis; `wordstab list` shows them.")
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot write {path.name}; give an --output ending in .md or .tex.")
    write, chart_format = _FORMATS[path.suffix.lower()]
    folder = path.with_name(_folder_name(path))
    database, earlier = Database(db), _manifest(folder).get(f"../{path.name}")
    file = OutputFile(
        path, replace=replace, inputs=database.paths, is_ours=lambda it: digest_of(it) == earlier
    )

    with database.read() as home:
        session = Leaving(home, documents=documents, examples=examples)
        scope, works = scope_of(session, patterns), Bibliography()
        sources = sources_of(session, scope)
        findings = Findings(session, scope, top, folder.name, chart_format)
        blocks: list[Block] = [
            Heading(f"Report on {first_few(scope.names)}", 0),
            Heading("Methods", 1),
            *methods(scope, sources, works),
            Heading("Results", 1),
            *(
                list(as_document(findings.blocks()))
                or [Paragraph("Nothing has been measured yet.")]
            ),
            Heading("Repeating the work", 1),
            *record(scope, sources, f"{folder.name}/{_STUDY}"),
            Heading("References", 1),
            Items(works.entries()),
            Paragraph(
                "The sources of the texts, and of any other data not named here, are to be added."
            ),
        ]
        study = study_file(scope, sources, _unused_study(session))

    text = write(blocks).encode()
    files = findings.charts | {_STUDY: study.encode(), _BIBLIOGRAPHY: works.bibtex().encode()}
    digests = {name: _digest(it) for name, it in (files | {f"../{path.name}": text}).items()}
    with file.writing() as unfinished, replacing(folder, _manifest, replace) as new:
        unfinished.write_bytes(text)
        for name, content in files.items():
            (new / name).write_bytes(content)
        (new / _MANIFEST).write_text(json.dumps(digests, indent=1), encoding="utf-8")
    for gap in (missing := gaps(scope, sources)):
        log.warning("%s", gap)
    return WrittenReport(
        path,
        folder / _STUDY,
        folder / _BIBLIOGRAPHY,
        [folder / name for name in findings.charts],
        [each.name for each in scope.ensembles],
        [f"{each.kind} {each.subject}" for each in scope.analyses],
        missing,
    )


def _unused_study(session: Session) -> str:
    """So that the study file changes no study if it is run on this database."""
    taken = names_of(session, "study")
    names = ("report" if number == 1 else f"report-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _folder_name(path: Path) -> str:
    """paper-tex-files for paper.tex. Links and LaTeX get no character that they would mind."""
    stem = re.sub(r"[^A-Za-z0-9_-]", "", path.stem).lstrip("-")
    mark = "" if stem == path.stem else _digest(path.stem.encode(errors="replace"))[:6]
    return "-".join(filter(None, [stem, mark, path.suffix[1:], "files"]))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _manifest(folder: Path) -> Written:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _MANIFEST).read_bytes())) | {_MANIFEST: None}
    return {}
