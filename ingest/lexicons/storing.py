"""Files into stored lexicons, whole or not at all."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.csv

from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.names import check_name
from wordstab.db.reference import combine_lexicons, put_set
from wordstab.errors import InputError
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import check_encoding, open_text
from wordstab.ingest.files.sources import Walker
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.languages.codes import iso639_3
from wordstab.ingest.lexicons import formats
from wordstab.ingest.lexicons.entries import Entry, LexiconFile, LexiconFormat
from wordstab.ingest.recording import recorded
from wordstab.options.arguments import Paths, as_paths
from wordstab.showing.messages import first_few, log

_SCHEMA = pa.schema(
    {name: pa.float64() if name == "number" else pa.string() for name in Entry._fields}
)


@dataclass
class _Lexicon:
    format: LexiconFormat
    entries: list[Entry] = field(default_factory=list)
    # A corpus of many files repeats its words, so tags are counted as they come.
    tag_counts: Counter[tuple[str, str | None, str | None]] = field(default_factory=Counter)

    def table(self) -> pa.Table:
        tags = [Entry(word, "tag", tag, n, pos) for (word, tag, pos), n in self.tag_counts.items()]
        table = pa.table(list(zip(*self.entries, *tags, strict=True)), schema=_SCHEMA)
        return table.sort_by([(name, "ascending") for name in Entry._fields])


@recorded("lexicon")
def ingest_lexicon(
    paths: Paths,
    *,
    language: str = "eng",
    name: str | None = None,
    format: LexiconFormat | None = None,
    word_column: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> list[Row]:
    """Read word features: tags, senses, norms, or your own.

    It takes tagged text (word/tag) and its tag map, CoNLL-U, WordNet's index and exception files,
    CMUdict, stopword lists, and any table with a column of words. They give features to the words
    of every corpus in the language, stored before or after. Returns their rows of `lexicons`.

    Args:
        paths: Files, folders or archives.
        language: The ISO 639 code of the words' language.
        name: A name for the lexicon. By default, that of the file, folder or archive.
        format: The files' format. By default, it is told from each file's name and start.
        word_column: A table's column of words.

    Example:
        >>> [row["lexicon"] for row in wordstab.ingest_lexicon("lexicons/norms.csv")]
        ['norms']
    """
    code, database = iso639_3(language), Database(db)
    encoding, tokenizer = (
        encoding and check_encoding(encoding),
        Tokenizer(code, keep_punctuation=True),
    )
    lexicons: dict[str, _Lexicon] = {}
    skipped: list[str] = []
    for source in Walker().walk(given := as_paths(paths)):
        if source.is_paperwork:
            continue
        try:
            file = LexiconFile(open_text(source, encoding), code, tokenizer, word_column)
        except FileError:
            if source.named:
                raise
            skipped.append(source.name)
        else:
            skipped += _gather(lexicons, file, format or formats.format_of(file), name)
    if not lexicons:
        raise InputError(
            f"{', '.join(map(str, given)) or 'No path'}: no lexicon for {code} was found; name a "
            "file to see why, or give --format, --word-column or --language."
        )
    if skipped:
        log.info("Skipped what is not a lexicon: %s.", first_few(skipped))
    tables = {each: lexicon.table() for each, lexicon in lexicons.items()}
    with database.write() as session:
        has_changed = False
        for each, table in tables.items():
            row: Row = {"lexicon": each, "language": code, "format": lexicons[each].format}
            row |= {"digest": _digest(table), "words": len(table["word"].unique())}
            has_changed |= put_set(session, "lexicon", table, replace, **row)
        if has_changed:
            combine_lexicons(session, code)
        _warn_of_unknown_tags(session, code)
        return session.select("lexicons", "lexicon", language=code, lexicon=list(tables))


def _gather(
    lexicons: dict[str, _Lexicon], file: LexiconFile, format: LexiconFormat, name: str | None
) -> list[str]:
    """Add a file's entries to its lexicon. Returns its name if it has none."""
    source = file.text.source
    if formats.is_for_another_language(file, format):
        if source.named:
            raise file.error(f"is not for {file.language}; give its --language")
        return []
    if not (entries := [entry for entry in formats.READERS[format](file) if entry.word]):
        if source.named:
            raise file.error(f"has no entries when read as --format {format}")
        return [source.name]
    check_name(name := formats.lexicon_name(file, format) if name is None else name)
    lexicon = lexicons.setdefault(name, _Lexicon(format))
    if lexicon.format != format:
        raise file.error(
            f"is {format} where the rest of {name!r} is {lexicon.format}; "
            "ingest it alone, with its own --name"
        )
    for entry in entries:
        if entry.feature == "tag":
            lexicon.tag_counts[entry.word, entry.detail, entry.label] += int(entry.number or 0)
        else:
            lexicon.entries.append(entry)
    return []


def _digest(entries: pa.Table) -> str:
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(entries, text)
    return hashlib.sha256(text.getvalue()).hexdigest()


def _warn_of_unknown_tags(session: Session, language: str) -> None:
    for row in session.rows("explain/unknown_tags", language=language):
        log.warning(
            f"{row['share']:.0%} of the tags of {row['lexicon']!r} are of no known set "
            f"({', '.join(row['tags'])}), and are left out; ingest a map of TAG UNIVERSAL lines."
        )
