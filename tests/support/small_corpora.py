"""Reading a small made-up file, and what came of it."""

from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from wordstab.ingest.corpora.batches import unpacked
from wordstab.ingest.corpora.reader import Reading
from wordstab.options.reading import ReadingOptions

FIRST, SECOND = NINE = ["the boats left the harbour", "gulls followed the boats"]


class Read(NamedTuple):
    names: list
    metadata: list
    sentences: list

    @property
    def words(self):
        return [" ".join(sentence.tokens) for sentence in self.sentences]

    @property
    def texts(self):
        return [sentence.text for sentence in self.sentences]


class Document(NamedTuple):
    name: str
    sentences: Iterator
    metadata: dict


def as_documents(batches):
    """Read each one's sentences before asking for the next."""
    number = 0
    chunks = ((number := number + chunk.is_first, chunk) for chunk in unpacked(batches))
    for _, group in groupby(chunks, key=itemgetter(0)):
        _, first = next(group)
        rest = (sentence for _, chunk in group for sentence in chunk.items)  # noqa: B031
        yield Document(first.start.name, chain(first.items, rest), first.start.metadata)


def read_corpus(paths, options, language):
    """The documents that have words. Read each one's sentences before asking for the next."""
    reading = Reading(options, language)
    return as_documents(reading.batches(reading.chunks(paths)))


def read_file(folder, name, content, language=None, **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    found = Read([], [], [])
    for document in read_corpus([path], ReadingOptions(**options), language):
        found.names.append(document.name)
        found.metadata.append(document.metadata)
        found.sentences.extend(document.sentences)
    return found
