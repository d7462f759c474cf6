"""Bible translations into corpora, one for each."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.reference import name_languages
from wordstab.errors import InputError
from wordstab.ingest.bibles.language import Found, languages_of
from wordstab.ingest.bibles.reading import Bible, read_bibles
from wordstab.ingest.bibles.spelling import verse_batches
from wordstab.ingest.bibles.verses import canonical, other_books
from wordstab.ingest.corpora.chunks import twice
from wordstab.ingest.corpora.storing import storing_corpus
from wordstab.ingest.files.decoding import check_encoding
from wordstab.ingest.files.streams import FileError, NotATextError, Skipped, without_compression
from wordstab.ingest.languages.codes import iso639_3
from wordstab.ingest.recording import recorded
from wordstab.options.arguments import PathLike, Paths, as_path, as_paths
from wordstab.showing.messages import first_few, log
from wordstab.values.language_names import language_names


@recorded("corpus")
def ingest_bibles(
    paths: Paths,
    *,
    testament: Literal["old", "new"] | None = None,
    min_verses: int = 1,
    max_verses: int | None = None,
    suffix: str = "",
    language: str | None = None,
    index: PathLike | None = None,
    vref: PathLike | None = None,
    encoding: str | None = None,
    strict: bool = False,
    skip_unreadable: bool = False,
    replace: bool = False,
    db: DatabasePath = None,
) -> list[Row]:
    """Read Bible translations, a corpus each.

    It reads verse tables, eBible text, USFM, and CES, OSIS, USFX, USX and Zefania XML. A corpus is
    named as its file. Returns a row for each.

    Args:
        paths: Files, folders or archives.
        testament: Keep only the "old" or the "new" one.
        min_verses: Leave out a Bible that has fewer verses in the chosen testament.
        max_verses: Leave out a Bible that has more verses in all.
        suffix: What to add to each corpus's name, such as "-nt".
        language: The ISO 639 code of them all. By default, it comes from the index or from each
            file.
        index: A table with the columns file and iso639_3. By default, index.csv beside the Bibles.
        vref: eBible's list of references. By default, vref.txt beside the Bibles.
        strict: Also refuse the files that hold no Bible, such as empty ones, and do not skip them.
        skip_unreadable: Go on without the files that cannot be read.

    Example:
        >>> [row["corpus"] for row in wordstab.ingest_bibles("data/bibles/eng-kjv.tsv")]
        ['eng-kjv']
    """
    files, database = as_paths(paths), Database(db)
    code = iso639_3(language) if language else None
    skipped, table = Skipped(strict), _file(index, "--index")
    bibles = read_bibles(
        files, skipped.add, _file(vref, "--vref"), encoding and check_encoding(encoding)
    )
    with twice(_chosen(bibles, testament, min_verses, max_verses, skipped)) as (first, second):
        # All are read before any is stored, so that a refusal stores nothing.
        found = [(code, "--language") for _ in first] if code else [*languages_of(first, table)]
        skipped.check(bool(found), skip_unreadable)
        if not found:
            raise InputError(
                f"{first_few([str(file) for file in files])}: holds no Bible that can be read; "
                "give verse tables, eBible text, USFM, or CES, OSIS, USFX, USX or Zefania XML."
            )
        skipped.warn()
        return [
            _store(database, bible, bible.name + suffix, its_language, testament, replace)
            for bible, its_language in zip(second, found, strict=True)
        ]


def _chosen(
    bibles: Iterable[Bible], testament: str | None, least: int, most: int | None, skipped: Skipped
) -> Iterator[Bible]:
    """Those that have the right number of verses."""
    places: dict[str, str] = {}  # of the names taken so far
    left_out: dict[str, int] = {}  # with their numbers of verses
    for bible in bibles:
        whole = canonical(bible.translation.verses)
        size = sum(testament in (None, verse.testament) for verse in whole)
        if not whole:
            skipped.add(NotATextError(bible.location, "has no verse of the 66 books with any text"))
        elif size < max(least, 1) or (most is not None and len(whole) > most):
            left_out[bible.name] = size
        elif bible.name in places:
            reason = f"would be named {bible.name!r} like {places[bible.name]}; rename one"
            raise FileError(bible.location, reason)
        else:
            places[bible.name] = bible.location
            yield bible
    enough = f"{max(least, 1):,} verses"
    enough += f" in the {testament.title()} Testament" if testament else ""
    enough += "" if most is None else f" and at most {most:,} in all"
    if left_out and not places:
        raise InputError(
            f"No Bible has {enough} (the most is {max(left_out.values()):,}); "
            "change --min-verses, --max-verses or --testament."
        )
    if left_out:
        log.info(
            "Left out %d for not having %s: %s.", len(left_out), enough, first_few([*left_out])
        )


def _store(
    database: Database, bible: Bible, name: str, found: Found, testament: str | None, replace: bool
) -> Row:
    language, language_from = found
    verses = [it for it in canonical(bible.translation.verses) if testament in (None, it.testament)]
    if others := other_books(bible.translation.verses):
        log.info("%s: leaving out books outside the 66: %s.", name, first_few(others))
    file = without_compression(Path(bible.location).name)
    origin = {"files": [file], "format": bible.translation.format}
    origin |= {"testament": testament} if testament else {}
    batches = verse_batches(verses, language)
    with storing_corpus(
        database, name, batches, language=language, origin=origin, replace=replace
    ) as session:
        name_languages(session, language_names)
        corpus = session.select("corpora", corpus=name)[0]
        match = session.select("corpus_languages", corpus=name)[0]
    if not match["iso639_3"]:
        log.warning("%s has no language; give --language, or list it in an index.csv.", name)
    return {
        "corpus": name,
        "language": match["iso639_3"],
        "language_name": match["language_name"],
        "language_from": language_from,
        "verses": corpus["documents"],
        "tokens": corpus["tokens"],
        "types": corpus["types"],
    }


def _file(path: PathLike | None, flag: str) -> Path | None:
    if path is not None and not as_path(path).is_file():
        raise InputError(f"{flag} {path}: no such file.")
    return None if path is None else as_path(path)
