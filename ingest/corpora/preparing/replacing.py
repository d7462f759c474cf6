"""Standard spellings, and phrases such as civil_rights, in the place of a sentence's tokens."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path

from wordstab.ingest.corpora.chunks import Sentence, SentenceChunk, twice
from wordstab.ingest.corpora.english import is_function_word
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import open_table
from wordstab.ingest.files.word_list import read_word_list
from wordstab.showing.messages import counted, log, quoted_few
from wordstab.values.spelling import PHRASE_JOINER

Tokens = tuple[str, ...]
MAX_SPELLINGS = 1_000_000
_VARIANT_COLUMNS = ("variant", "variants", "original", "historical", "old", "from", "spelling")
_STANDARD_COLUMNS = ("standard", "modern", "normalized", "normalised", "replacement", "new", "to")
MIN_COUNT = 5
MIN_NPMI = 0.5  # unlike gensim's default score, this means the same at any size of corpus
_MAX_COUNTED = 10_000_000  # words and pairs; beyond this gensim forgets the rarest
_APART = "\x1f"  # which no token holds


class Replacements:
    """Matches are taken from the left, the longest first."""

    def __init__(self, table: Mapping[Tokens, Tokens]) -> None:
        self._table = table
        lengths = defaultdict(set)
        for old in table:
            lengths[old[0]].add(len(old))
        self._lengths = {first: sorted(each, reverse=True) for first, each in lengths.items()}
        self.count = 0

    def applied(self, chunk: SentenceChunk) -> SentenceChunk:
        return chunk._replace(items=list(map(self.replaced, chunk.items)))

    def replaced(self, sentence: Sentence) -> Sentence:
        matches = list(self._matches(sentence.tokens))
        if not matches:
            return sentence
        self.count += len(matches)
        tokens: list[str] = []
        sources: list[int] = []  # for each new token, the old one whose tag and head it takes
        numbers = [0]  # for each old token from 1, the new one that stands for it
        done = 0
        for start, end, new in [*matches, (len(sentence.tokens), len(sentence.tokens), ())]:
            numbers += range(len(tokens) + 1, len(tokens) + 1 + start - done)
            tokens += sentence.tokens[done:start]
            sources += range(done, start)
            numbers += [len(tokens) + 1] * (end - start)
            tokens += new
            sources += [_head_of(sentence, start, end)] * len(new)
            done = end
        _, _, tags, heads, relations = sentence
        return Sentence(
            sentence.text,
            tokens,
            tags and [tags[source] for source in sources],
            heads and [numbers[heads[source]] for source in sources],
            relations and [relations[source] for source in sources],
        )

    def _matches(self, tokens: list[str]) -> Iterator[tuple[int, int, Tokens]]:
        end = 0
        for start in [place for place, token in enumerate(tokens) if token in self._lengths]:
            for length in self._lengths[tokens[start]] if start >= end else ():
                old = tuple(tokens[start : start + length])
                if new := self._table.get(old):
                    end = start + len(old)
                    yield start, end, new
                    break


def _head_of(sentence: Sentence, start: int, end: int) -> int:
    """The last token of a stretch that hangs on none of the others."""
    heads = sentence.heads or []
    free = (place for place in reversed(range(start, end)) if not start < heads[place] <= end)
    return next(free, end - 1) if heads else end - 1


def read_spellings(path: Path, cuts: Callable[[str], list[Tokens]]) -> Replacements:
    """A variant and its standard spelling a row. `cuts` gives the ways to tokenise a cell."""
    table: dict[Tokens, Tokens] = {}
    lines: dict[Tokens, int] = {}
    headers = product(_VARIANT_COLUMNS, _STANDARD_COLUMNS)
    with open_table(path, together=headers, header="named") as file:
        variant, standard = file.find(*_VARIANT_COLUMNS), file.find(*_STANDARD_COLUMNS)
        if variant is None or standard is None:
            variant, standard = 0, 1
        for count, (line, cells) in enumerate(file.rows):
            if count >= MAX_SPELLINGS:
                raise file.fault(f"has over {MAX_SPELLINGS:,} rows; give fewer")
            if len(cells) < 2 or (not file.has_header and not count and any(cells[2:])):
                reason = "needs two columns, or a header that names 'variant' and 'standard'"
                raise file.fault(reason, line)
            olds, news = cuts(cells[variant]), cuts(cells[standard])
            if not (olds and news):
                raise file.fault("lacks a word; fill or delete the row", line)
            for old in olds:
                if table.setdefault(old, news[0]) != news[0]:
                    reason = f"respells {cells[variant]!r} unlike line {lines[old]}; keep one"
                    raise file.fault(reason, line)
                lines.setdefault(old, line)
    if not table:
        raise file.fault("is empty; give a variant and its standard spelling a row")
    return Replacements(table)


def read_phrases(path: Path, sequences: Callable[[str], list[Tokens]]) -> dict[str, list[Tokens]]:
    """For each phrase as typed, the tokens that it may be in the corpus."""
    phrases = {
        typed: [each for each in sequences(typed.replace(PHRASE_JOINER, " ")) if len(each) > 1]
        for typed in read_word_list(path)
    }
    if not any(phrases.values()):
        raise FileError(str(path), "has no phrase of two words or more; give one a line")
    return phrases


def with_listed_phrases(
    chunks: Iterable[SentenceChunk], phrases: dict[str, list[Tokens]]
) -> Iterator[SentenceChunk]:
    unseen = {PHRASE_JOINER.join(tokens) for each in phrases.values() for tokens in each}
    joining = _joining(tokens for each in phrases.values() for tokens in each)
    for chunk in map(joining.applied, chunks):
        for sentence in chunk.items if unseen else ():
            unseen.difference_update(sentence.tokens)
        yield chunk
    missing = [
        typed for typed, each in phrases.items() if unseen.issuperset(map(PHRASE_JOINER.join, each))
    ]
    if missing:
        log.warning(
            "Found no use of %s in --phrases: %s.",
            counted(len(missing), "phrase"),
            quoted_few(missing),
        )


def with_found_phrases(
    chunks: Iterable[SentenceChunk], language: str | None
) -> Iterator[SentenceChunk]:
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    is_english = language in (None, "eng")
    with twice(chunks) as (first_pass, second_pass):
        model = Phrases(
            (sentence.tokens for chunk in first_pass for sentence in chunk.items),
            min_count=MIN_COUNT,
            threshold=MIN_NPMI,
            scoring="npmi",
            max_vocab_size=_MAX_COUNTED,
            delimiter=_APART,
            connector_words=ENGLISH_CONNECTOR_WORDS if is_english else frozenset(),
        )
        found = sorted(model.export_phrases(), key=model.vocab.__getitem__, reverse=True)
        del model
        if is_english:  # "has been" and "those who" are grammar
            found = [phrase for phrase in found if not _has_grammar_at_an_end(phrase)]
        joining = _joining(tuple(phrase.split(_APART)) for phrase in found)
        yield from map(joining.applied, second_pass)
    commonest = [phrase.replace(_APART, PHRASE_JOINER) for phrase in found]
    names = f": {quoted_few(commonest)}" if found else ""
    log.info("Found %s%s.", counted(len(found), "phrase"), names)


def _has_grammar_at_an_end(phrase: str) -> bool:
    first, *_, last = phrase.split(_APART)
    return is_function_word(first) or is_function_word(last)


def _joining(phrases: Iterable[Tokens]) -> Replacements:
    return Replacements({tokens: (PHRASE_JOINER.join(tokens),) for tokens in phrases})
