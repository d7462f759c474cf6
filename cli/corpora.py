"""What the commands that make corpora say."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.deriving import Call
from wordstab.showing.blocks import Blocks, Heading, Hint, Listing, Next, Paragraph
from wordstab.showing.columns import Column, Row, count, grid, text
from wordstab.showing.messages import counted, quoted_few, shortened

_TOKENS_SHOWN, _CHARACTERS_SHOWN = 30, 60
_OF_STORING = ("name", "jobs", "replace", "db")


def ingest(
    call: Call,
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    preview: Annotated[
        bool, Option("--preview", help="Show what would be read, and store nothing.")
    ] = False,
) -> None:
    if preview:
        reading = {name: it for name, it in call.given.items() if name not in _OF_STORING}
        call.say(_previewed(wordstab.preview_corpus(paths, **reading)))
    else:
        call.show(call.result(paths=paths))


def stored(row: Row, asked: Row) -> Blocks:
    yield (
        f"{row['corpus']}: {counted(row['documents'], 'document')}, "
        f"{counted(row['sentences'], 'sentence')}, {counted(row['tokens'], 'token')}, "
        f"{counted(row['types'], 'distinct word')}."
    )
    yield from columns(row.get("columns", []), asked)
    yield Next(["train", row["corpus"]])


def columns(rows: list[Row], asked: Row) -> Blocks:
    if not rows:
        return
    yield grid(
        "",
        rows,
        text("column", "column_name"),
        Column("type", lambda row: " or ".join(row["doubts"]) or row["type"], is_number=False),
        count("values", "distinct_values"),
        Column("range", _range, is_number=False),
        Column("missing", _missing, is_number=False),
    )
    if respelled := [row["column_name"] for row in rows if row["respelled"]]:
        yield Hint(f"Labels that differ in case or spacing became one in {', '.join(respelled)}.")
    yield Hint("--column-type COLUMN=TYPE corrects a type, and COLUMN=text keeps cells as written.")


def _range(column: Row) -> str:
    ends = [shortened(column[end], 20) for end in ("lowest", "highest") if column[end]]
    return " to ".join(dict.fromkeys(ends))


def _missing(column: Row) -> str:
    markers = quoted_few(column["missing_values"])
    return f"{column['missing']:,} ({markers})" if markers else f"{column['missing']:,}"


def _previewed(preview: Any) -> Blocks:
    formats = (f"{name} ({counted(files, 'file')})" for name, files in preview.formats.items())
    yield f"Format: {', '.join(formats)}."
    for document in preview.first_documents:
        yield Heading(f"Document {document['name']}")
        facts = document["metadata"].items()
        yield Listing([f"{key}: {shortened(value, _CHARACTERS_SHOWN)}" for key, value in facts])
        for tokens in document["sentences"]:
            more = " …" if len(tokens) > _TOKENS_SHOWN else ""
            yield Listing([f"| {' '.join(tokens[:_TOKENS_SHOWN])}{more}"])
    yield from columns(preview.columns, {})
    yield Paragraph(
        f"{'The corpus' if preview.is_whole else 'Its start'} has "
        f"{counted(preview.documents, 'document')}, {counted(preview.sentences, 'sentence')} and "
        f"{counted(preview.tokens, 'token')}. Nothing was stored."
    )
