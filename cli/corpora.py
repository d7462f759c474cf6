"""Commands that make corpora."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.app import ingest
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, Include, Replace
from wordstab.cli.output import counted, print_table, say, suggest, thousands
from wordstab.options.reading import CorpusFormat, ReadingOptions, Unit
from wordstab.showing.messages import quoted_few, shortened

if TYPE_CHECKING:
    from wordstab.ingest.corpora.corpus import CorpusPreview

_TOKENS_SHOWN, _CHARACTERS_SHOWN = 30, 60

Name = Annotated[str, Argument(help="A name for the new corpus.")]
ColumnTypes = Annotated[
    list[str] | None,
    Option(help="Correct a column's type, as in party=category or day=month-first; repeatable."),
]


@ingest.command()
def corpus(
    name: Name,
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    language: Annotated[str | None, Option(help="ISO 639 code, such as en or fra.")] = None,
    format: Annotated[
        CorpusFormat | None, Option(help="Default: told from each file's name and start.")
    ] = None,
    encoding: Encoding = None,
    include: Include = None,
    exclude: Annotated[
        list[str] | None, Option(help="Leave out files that match; repeatable.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Also refuse the files that are no texts, such as images.")
    ] = False,
    skip_unreadable: Annotated[
        bool, Option("--skip-unreadable", help="Go on without the texts that cannot be read.")
    ] = False,
    as_is: Annotated[
        bool, Option("--as-is", help="Mend nothing unasked, and stop at no sign of a fault.")
    ] = False,
    text_column: Annotated[
        list[str] | None,
        Option(help="A column or field that holds text, with dots if nested; repeatable."),
    ] = None,
    text_element: Annotated[str | None, Option(help="The XML element that holds the text.")] = None,
    metadata: Annotated[Path | None, Option(help="A table that describes the documents.")] = None,
    metadata_key: Annotated[
        str | None, Option(help="The column to join that table on, or COLUMN=ITS_COLUMN.")
    ] = None,
    column_type: ColumnTypes = None,
    name_pattern: Annotated[
        str | None, Option(help="Metadata in file names, such as '{year}_{author}'.")
    ] = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Do not lower-case.")] = False,
    keep_punctuation: Annotated[
        bool, Option("--keep-punctuation", help="Keep punctuation marks as tokens.")
    ] = False,
    tokenized: Annotated[bool, Option("--tokenized", help="Split at white space alone.")] = False,
    unit: Annotated[
        Unit, Option(help="What a token is. Lemmas of plain text need --language.")
    ] = "form",
    token_columns: Annotated[
        str | None, Option(help="The columns of a token a line, such as word,tag,lemma.")
    ] = None,
    strip: Annotated[
        list[str] | None, Option(help="Remove what a regular expression matches; repeatable.")
    ] = None,
    drop_gutenberg: Annotated[
        bool | None,
        Option("--drop-gutenberg/--keep-gutenberg", help="Remove Project Gutenberg's licence."),
    ] = None,
    drop_notes: Annotated[
        bool | None,
        Option("--drop-notes/--keep-notes", help="Remove [Applause]. Default: if there are many."),
    ] = None,
    drop_urls: Annotated[
        bool | None,
        Option("--drop-urls/--keep-urls", help="Remove addresses. Default: if there are many."),
    ] = None,
    join_hyphens: Annotated[
        bool | None,
        Option(
            "--join-hyphens/--keep-hyphens",
            help="Rejoin words that a line end broke. Default: if there are many.",
        ),
    ] = None,
    join_variants: Annotated[
        bool | None,
        Option(
            "--join-variants/--keep-variants",
            help="Make one word of co-operation and cooperation. Default: if both are common.",
        ),
    ] = None,
    fold_letters: Annotated[
        bool | None,
        Option(
            "--fold-letters/--keep-letters",
            help="Make ligatures and the long s plain. Default: if there are many.",
        ),
    ] = None,
    spellings: Annotated[
        Path | None, Option(help="A table of variants and their standard spellings.")
    ] = None,
    phrases: Annotated[
        Path | None, Option(help="A list of phrases, each of which becomes one token.")
    ] = None,
    find_phrases: Annotated[
        bool, Option("--find-phrases", help="Join words that mostly come together.")
    ] = False,
    drop_duplicates: Annotated[
        bool, Option("--drop-duplicates", help="Drop documents that repeat an earlier one.")
    ] = False,
    drop_near_duplicates: Annotated[
        bool, Option("--drop-near-duplicates", help="Also drop those that nearly do.")
    ] = False,
    preview: Annotated[
        bool, Option("--preview", help="Show what would be read, and store nothing.")
    ] = False,
    jobs: Annotated[
        int | None, Option(help="Processes that tokenise a large corpus. Default: one a core.")
    ] = None,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read text into a corpus.

    \b
    Example:
      wordstab ingest corpus posts posts.csv --text-column message
    """
    given = locals()
    options = {field.name: given[field.name] for field in fields(ReadingOptions)}
    if preview:
        _print_preview(wordstab.preview_corpus(paths, language=language, **options))
        return
    row = wordstab.ingest_corpus(
        name, paths, language=language, jobs=jobs, replace=replace, db=db, **options
    )
    _report(row, db)


@ingest.command()
def subset(
    name: Name,
    corpus: Annotated[str, Argument(help="The corpus to take documents from.")],
    where: Annotated[
        str | None, Option(help="SQL condition on the documents' metadata, such as 'year < 1900'.")
    ] = None,
    max_tokens: Annotated[
        int | None, Option(help="Keep a random choice of documents that fits in this many tokens.")
    ] = None,
    seed: Annotated[int, Option(help="Seed of that choice.")] = 1,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Make a corpus of some of another's documents.

    \b
    Example:
      wordstab ingest subset first-years speeches --where 'year < 1820'
    """
    _report(
        wordstab.ingest_subset(
            name, corpus, where=where, max_tokens=max_tokens, seed=seed, replace=replace, db=db
        ),
        db,
    )


@ingest.command()
def metadata(
    corpus: Annotated[str, Argument(help="The corpus whose documents the table describes.")],
    table: Annotated[
        Path | None, Argument(help="The table. Leave it out to correct types alone.")
    ] = None,
    on: Annotated[
        str | None,
        Option(help="The column to join on, or COLUMN=ITS_COLUMN. Default: the shared one."),
    ] = None,
    column_type: ColumnTypes = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Add columns of metadata to a stored corpus.

    \b
    Example:
      wordstab ingest metadata speeches --column-type year=number
    """
    _print_columns(wordstab.ingest_metadata(corpus, table, on=on, column_type=column_type, db=db))


def _print_columns(columns: Sequence[dict[str, Any]]) -> None:
    if not columns:
        return
    print_table(list(map(_described, columns)))
    if respelled := [each["column_name"] for each in columns if each["respelled"]]:
        say(f"Labels that differ in case or spacing became one in {', '.join(respelled)}.")
    say("--column-type COLUMN=TYPE corrects a type, and COLUMN=text keeps cells as written.")


def _described(column: dict[str, Any]) -> dict[str, Any]:
    ends = [shortened(column[end], 20) for end in ("lowest", "highest") if column[end]]
    markers = quoted_few(column["missing_values"])
    return {
        "column": column["column_name"],
        "type": " or ".join(column["doubts"]) or column["type"],
        "values": thousands(column["distinct_values"]),
        "range": " to ".join(dict.fromkeys(ends)),
        "missing": f"{column['missing']:,} ({markers})" if markers else f"{column['missing']:,}",
    }


def _report(row: dict[str, Any], db: Path) -> None:
    say(
        f"{row['corpus']}: {counted(row['documents'], 'document')}, "
        f"{counted(row['sentences'], 'sentence')}, {counted(row['tokens'], 'token')}, "
        f"{counted(row['types'], 'distinct word')}."
    )
    _print_columns(row.get("columns", []))
    suggest(db, "train", row["corpus"])


def _print_preview(preview: "CorpusPreview") -> None:
    formats = (f"{name} ({counted(files, 'file')})" for name, files in preview.formats.items())
    say(f"Format: {', '.join(formats)}.")
    for document in preview.first_documents:
        say()
        say(f"Document {document['name']}")
        for key, value in document["metadata"].items():
            say(f"  {key}: {value[:_CHARACTERS_SHOWN]}{'...' * (len(value) > _CHARACTERS_SHOWN)}")
        for tokens in document["sentences"]:
            say(f"  | {' '.join(tokens[:_TOKENS_SHOWN])}{' ...' * (len(tokens) > _TOKENS_SHOWN)}")
    say()
    _print_columns(preview.columns)
    say(
        f"{'The corpus' if preview.is_whole else 'Its start'} has "
        f"{counted(preview.documents, 'document')}, {counted(preview.sentences, 'sentence')} and "
        f"{counted(preview.tokens, 'token')}. Nothing was stored."
    )
