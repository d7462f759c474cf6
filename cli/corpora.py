"""What the commands that make corpora say."""

from typing import Annotated, Any

from typer import Argument, Option

import wordstab
from wordstab.cli.deriving import Call
from wordstab.showing.blocks import Blocks, Heading, Listing, Next, Paragraph
from wordstab.showing.columns import Row
from wordstab.showing.messages import counted, shortened

_TOKENS_SHOWN, _CHARACTERS_SHOWN = 30, 60
_OF_STORING = ("name", "jobs", "replace", "db")


def ingest(
    call: Call,
    paths: Annotated[list[str], Argument(help="Files, folders or archives.", path_type=str)],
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
    yield Next(["train", row["corpus"]])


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
    yield Paragraph(
        f"{'The corpus' if preview.is_whole else 'Its start'} has "
        f"{counted(preview.documents, 'document')}, {counted(preview.sentences, 'sentence')} and "
        f"{counted(preview.tokens, 'token')}. Nothing was stored."
    )
