"""Tagged corpora, and maps from their tags to universal ones."""

from collections import Counter
from collections.abc import Iterator

from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.formats.treebanks import parse_conllu
from wordstab.ingest.languages.tagsets import UNIVERSAL_NAMES, universal_tag
from wordstab.ingest.lexicons.entries import Entry, LexiconFile


def read_tagged(file: LexiconFile) -> Iterator[Entry]:
    """Text of word/tag tokens. A word may have slashes of its own, as in 1-1/2/cd."""
    tokens: Counter[str] = Counter()
    for _, line in file.numbered_lines():
        tokens.update(line.split())
    for token, count in tokens.items():
        word, _, tag = token.rpartition("/")
        if word and tag:
            yield Entry(file.spelling(word), "tag", tag.upper(), count, universal_tag(tag.upper()))


def read_treebank(file: LexiconFile) -> Iterator[Entry]:
    counts: Counter[tuple[str, str]] = Counter()
    for event in parse_conllu(file.text, file.tokenizer):
        if isinstance(event, Sentence) and event.tags:
            counts.update(zip(event.tokens, event.tags, strict=True))
    return (Entry(word, "tag", None, count, tag) for (word, tag), count in counts.items() if tag)


def read_tag_map(file: LexiconFile) -> Iterator[Entry]:
    for number, line in file.numbered_lines():
        fields = line.upper().split()
        if len(fields) != 2 or fields[1] not in UNIVERSAL_NAMES:
            raise file.error("is not a tag and then a universal tag, such as 'NNS NOUN'", number)
        yield Entry(fields[0], "tag_map", label=UNIVERSAL_NAMES[fields[1]])
