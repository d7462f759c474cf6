"""Publishing: a folder that Datasette serves with nothing else installed, or plain files."""

import json
import re
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import adbc_driver_sqlite.dbapi as adbc

from wordstab.db import Database, DatabasePath
from wordstab.db.leaving import Leaving
from wordstab.db.names import matching
from wordstab.db.overlay import only_ensembles
from wordstab.errors import InputError
from wordstab.options.annotations import Range
from wordstab.options.arguments import Names, PathLike, as_names, as_path
from wordstab.publish.configuration import DATABASE_FILE, About, configuration, earlier_about
from wordstab.publish.examples import example_sentences
from wordstab.publish.folder import replacing, stamp
from wordstab.publish.plotting import store_charts
from wordstab.publish.settings import SETTINGS_FILE, site_settings
from wordstab.publish.static_site import write_static
from wordstab.publish.tables import write_tables
from wordstab.showing import sentences, significance
from wordstab.system.disks import copy_files, no_room
from wordstab.system.outputs import files_in
from wordstab.values import spelling

_SKELETON = Path(__file__).parent / "skeleton"
_NO_ROOM = re.compile("database or disk is full|disk I/O error")  # in SQLite's words


@dataclass(frozen=True)
class Site:
    directory: Path
    ensembles: int
    tables: int
    charts: int
    bytes: int
    is_static: bool
    words_without_page: int


def publish_site(
    directory: PathLike,
    *,
    ensemble: Names | None = None,
    study: Names | None = None,
    title: str | None = None,
    description: str | None = None,
    license: str | None = None,
    source: str | None = None,
    author: str | Iterable[str] | None = None,
    doi: str | None = None,
    static: bool = False,
    max_size: Annotated[float, Range(0)] = 500,
    examples: bool = False,
    documents: bool = False,
    base_url: str | None = None,
    allow_sql: bool | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> Site:
    """Write a site that stock Datasette can serve, or one of plain files.

    It takes the place of any that wordstab wrote there before. The title, description, licence,
    source, authors, DOI, `base_url` and `allow_sql` stay as they were unless they are given. What
    reveals data must be given each time.

    Args:
        directory: A new or empty folder, or an earlier site.
        ensemble: Publish only these ensembles, given as names or globs. Nothing that depends on
            another ensemble, or on a corpus that only others were trained on, is published.
        study: Publish only these studies and their ensembles, likewise.
        title: The site's title.
        description: A paragraph for the home page.
        license: The data's licence, or its address.
        source: Credit for the data, or its address.
        author: An author's name, for citations.
        doi: The dataset's DOI, for citations.
        static: Write plain files, for GitHub Pages or any file server, under any prefix.
        max_size: The most that a static site may take, in MB. The rarest words get no page.
        examples: Include what quotes the texts: sentences with their documents' names, paraphrases
            and rare words.
        documents: Include the documents' names and metadata, and the conditions and patterns that
            chose and cleaned them.
        base_url: A prefix to serve the site under, such as "/words/".
        allow_sql: Whether visitors may run SQL of their own. At first, they may.
        replace: Overwrite a file of the earlier site that was edited.

    Example:
        >>> wordstab.publish_site("site", ensemble="speeches", title="Speeches").ensembles
        1
    """
    database, target = Database(db), as_path(directory)
    with database.read() as session:
        chosen = matching(session, "ensemble", ensemble), matching(session, "study", study)
    if (ensemble, study) != (None, None) and not any(chosen):
        raise InputError("No ensemble was chosen; name one, or leave the choice out for all.")
    settings = site_settings(target, base_url, allow_sql)
    given: About = {"title": title, "description": description, "license": license}
    given |= {"source": source, "doi": doi and _bare_doi(doi)}
    given["authors"] = None if author is None else list(filter(None, as_names(author)))
    about = earlier_about(target) | {name: it for name, it in given.items() if it is not None}
    with (
        replacing(target, stamp(database, examples), replace) as final,
        tempfile.TemporaryDirectory(dir=final) as scratch,
    ):
        folder = Path(scratch) if static else final
        try:
            with database.read() as home:
                home.run("site/spill", folder=scratch)
                with only_ensembles(home, *chosen) if any(chosen) else nullcontext():
                    session = Leaving(home, documents=documents, examples=examples)
                    quoted = example_sentences(home) if examples else ()
                    tables = write_tables(session, folder / DATABASE_FILE, quoted)
            charts = store_charts(folder / DATABASE_FILE)
        except (adbc.Error, sqlite3.Error) as error:
            if reason := _NO_ROOM.search(str(error)):
                raise no_room(target, reason[0]) from error
            raise
        copy_files(_SKELETON, folder)
        for shared in (Path(str(each.__file__)) for each in (spelling, sentences, significance)):
            copy_files(shared, folder / "plugins" / f"wordstab_{shared.name}")
        files = configuration(folder, tables, charts, about, quotes=examples, is_static=static)
        for name, content in (files | {SETTINGS_FILE: settings}).items():
            for place in {folder, final}:  # a static site remembers its title in them too
                (place / name).write_text(json.dumps(content, indent=1))
        left_out = write_static(folder, tables, final, max_size) if static else 0
    return Site(
        directory=target,
        ensembles=next(table.rows or 0 for table in tables if table.name == "ensembles"),
        tables=len(tables),
        charts=charts,
        bytes=sum((target / name).stat().st_size for name in files_in(target)),
        is_static=static,
        words_without_page=left_out,
    )


def _bare_doi(doi: str) -> str:
    if found := re.fullmatch(r"(?:https?://(?:dx\.)?doi\.org/|doi:)?(10\.[\d.]+/\S+)", doi):
        return found[1]
    raise InputError(f"{doi!r} is no DOI; give --doi one such as 10.5281/zenodo.1234567.")
