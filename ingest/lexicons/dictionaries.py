"""WordNet, the CMU Pronouncing Dictionary, and stopword lists."""

import re
from collections.abc import Iterator

from wordstab.ingest.lexicons.entries import Entry, LexiconFile

WORDNET_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
WORDNET_LINE = re.compile(r"(\S+) ([nvar]) (\d{1,4}) \d+ .*\d{8}")
PRONUNCIATION = re.compile(r"(\S+?)(\(\d+\))?((?:\s+[A-Z]{1,2}[012]?)+)\s*(?:#.*)?")


def read_wordnet_index(file: LexiconFile) -> Iterator[Entry]:
    for number, line in enumerate(file.text.lines(), 1):
        if match := WORDNET_LINE.fullmatch(line.strip()):
            lemma, letter, senses = match.groups()
            yield Entry(file.spelling(lemma), "lemma_senses", WORDNET_CLASSES[letter], int(senses))
        elif not line[0].isspace():  # the licence is indented
            raise file.error("is not a line of a WordNet index; get a whole copy", number)


def read_wordnet_exceptions(file: LexiconFile) -> Iterator[Entry]:
    word_class = file.stem.lower()
    if word_class not in WORDNET_CLASSES.values():
        raise file.error("must be named noun.exc, verb.exc, adj.exc or adv.exc")
    for number, line in file.numbered_lines():
        form, *lemmas = map(file.spelling, line.split())
        if not lemmas:
            raise file.error("is not an inflected form and then its lemmas", number)
        yield from (Entry(form, "lemma", word_class, label=lemma) for lemma in lemmas)


def read_pronunciations(file: LexiconFile) -> Iterator[Entry]:
    for number, line in file.numbered_lines():
        if match := PRONUNCIATION.fullmatch(line):
            word, variant, phones = match.groups()
            if not variant:
                syllables = sum(map(phones.count, "012"))
                yield Entry(file.spelling(word), "syllables", number=syllables)
        elif not line.startswith((";;;", "#")):
            raise file.error("is not a word and then its phones, such as 'dog D AO1 G'", number)


def read_stopwords(file: LexiconFile) -> Iterator[Entry]:
    for _, line in file.numbered_lines():
        # Snowball's lists have comments after a bar, and others have a hash.
        for word in re.split(r"[\s,;]+", re.split(r"[|#]", line)[0]):
            yield Entry(file.spelling(word), "stopword")
