"""Publishing: a folder that Datasette serves with nothing else installed."""

import json
import shutil
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from wordstab import spelling
from wordstab.arguments import Names, PathLike, as_path
from wordstab.db import Database, DatabasePath
from wordstab.db.export import SENTENCES
from wordstab.db.names import matching
from wordstab.db.overlay import only_ensembles
from wordstab.errors import InputError
from wordstab.publish.configuration import DATABASE_FILE, About, configuration
from wordstab.publish.examples import example_sentences
from wordstab.publish.folder import replacing, stamp
from wordstab.publish.plotting import store_charts
from wordstab.publish.settings import SETTINGS_FILE, site_settings
from wordstab.publish.tables import write_tables

_SKELETON = Path(__file__).parent / "skeleton"
# These hold text, which may not be the publisher's to give away.
_QUOTING = ("phrase_cosines", "word_cosines", *SENTENCES)
_OF_DOCUMENTS = ("documents", *(f"{view}.metadata" for view in SENTENCES))


@dataclass(frozen=True)
class Site:
    directory: Path
    ensembles: int
    tables: int
    charts: int
    bytes: int


def publish_site(
    directory: PathLike,
    *,
    ensemble: Names | None = None,
    study: Names | None = None,
    title: str | None = None,
    description: str | None = None,
    license: str | None = None,
    source: str | None = None,
    examples: bool = False,
    documents: bool = False,
    base_url: str | None = None,
    allow_sql: bool | None = None,
    db: DatabasePath = None,
) -> Site:
    """Write a site for `datasette DIRECTORY`, in place of any that wordstab wrote there before.

    `base_url` and `allow_sql` are kept in the folder's settings.json, whose values stay when the
    site is published again.

    Args:
        directory: A new or empty folder, or an earlier site.
        ensemble: Publish only these ensembles, given as names or globs. Nothing that depends on
            another ensemble, or on a corpus that only others were trained on, is published.
        study: Publish only these studies and their ensembles, likewise.
        title: The site's title.
        description: A paragraph for the home page.
        license: The data's licence, or its address.
        source: Credit for the data, or its address.
        examples: Quote the corpora's sentences, also for contrasts and timelines, and the
            paraphrase sets.
        documents: Include the documents' names and metadata.
        base_url: A prefix to serve the site under, such as "/words/".
        allow_sql: Whether visitors may run SQL of their own.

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
    with replacing(target, stamp(database, examples)) as folder:
        with tempfile.TemporaryDirectory(dir=folder) as spill, database.read() as session:
            session.run("site/spill", folder=spill)
            with only_ensembles(session, *chosen) if any(chosen) else nullcontext():
                quoted = example_sentences(session) if examples else ()
                withheld = [*(() if examples else _QUOTING), *(() if documents else _OF_DOCUMENTS)]
                tables = write_tables(session, folder / DATABASE_FILE, quoted, withheld)
        charts = store_charts(folder / DATABASE_FILE)
        shutil.copytree(
            _SKELETON,
            folder,
            ignore=shutil.ignore_patterns("__*"),
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
        shutil.copyfile(spelling.__file__, folder / "plugins" / "wordstab_spelling.py")
        about = About(title, description, license, source, examples)
        files = configuration(folder, tables, charts, about) | {SETTINGS_FILE: settings}
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content, indent=1))
    return Site(
        directory=target,
        ensembles=next(table.rows or 0 for table in tables if table.name == "ensembles"),
        tables=len(tables),
        charts=charts,
        bytes=(target / DATABASE_FILE).stat().st_size,
    )
