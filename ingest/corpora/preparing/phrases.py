"""Phrases as single tokens, such as civil_rights: from a list, or found by gensim."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from wordstab.ingest.corpora.chunks import SentenceChunk, twice
from wordstab.ingest.corpora.english import is_function_word
from wordstab.ingest.corpora.preparing.replacing import Replacements, Tokens
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.word_list import read_word_list
from wordstab.showing.messages import counted, quoted_few
from wordstab.values.spelling import PHRASE_JOINER

MIN_COUNT = 5
MIN_NPMI = 0.5  # unlike gensim's default score, this means the same at any size of corpus
_MAX_COUNTED = 10_000_000  # words and pairs; beyond this gensim forgets the rarest
_APART = "\x1f"  # which no token holds

log = logging.getLogger(__name__)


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
    for chunk in chunks:
        sentences = joining.applied(chunk.items)
        for sentence in sentences if unseen else ():
            unseen.difference_update(sentence.tokens)
        yield chunk._replace(items=sentences)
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
        for chunk in second_pass:
            yield chunk._replace(items=joining.applied(chunk.items))
    commonest = [phrase.replace(_APART, PHRASE_JOINER) for phrase in found]
    names = f": {quoted_few(commonest)}" if found else ""
    log.info("Found %s%s.", counted(len(found), "phrase"), names)


def _has_grammar_at_an_end(phrase: str) -> bool:
    first, *_, last = phrase.split(_APART)
    return is_function_word(first) or is_function_word(last)


def _joining(phrases: Iterable[Tokens]) -> Replacements:
    return Replacements({tokens: (PHRASE_JOINER.join(tokens),) for tokens in phrases})
