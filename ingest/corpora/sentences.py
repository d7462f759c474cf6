"""The step that tokenises. What it gives for a chunk depends on no other chunk."""

from collections.abc import Iterator
from itertools import chain

from wordstab.ingest.corpora.chunks import Chunk, SentenceChunk, TextChunk
from wordstab.ingest.corpora.documents import Sentence, within_limit
from wordstab.ingest.corpora.formats.interface import Passage, Words
from wordstab.ingest.corpora.preparing.lemmas import lemmatizer, why_no_lemmas
from wordstab.ingest.corpora.preparing.replacing import Replacements
from wordstab.ingest.corpora.preparing.spelling import fold_letters, read_spellings
from wordstab.ingest.corpora.tokenizer import Memo, Tokenizer
from wordstab.reading import ReadingOptions


def tokenizer_for(options: ReadingOptions, language: str | None) -> Tokenizer:
    return Tokenizer(
        language,
        keep_case=options.keep_case,
        keep_punctuation=options.keep_punctuation,
        tokenized=options.tokenized,
    )


class SentenceMaker:
    """Cuts text into sentences and words, and then folds, respells and lemmatises the words."""

    def __init__(self, options: ReadingOptions, language: str | None) -> None:
        self.tokenizer = tokenizer_for(options, language)
        self.has_lemmatized = False
        self._options, self._language = options, language
        self._folded, self._lemmas = Memo(fold_letters), Memo(self._lemma)
        self.spellings = Replacements({})
        if options.spellings:
            self.spellings = read_spellings(options.spellings, self._cuts)

    def __call__(self, chunk: TextChunk) -> SentenceChunk:
        first = chunk.items[0]
        lacks_lemmas = not (isinstance(first, Words) and first.lemmas)
        sentences = list(chain.from_iterable(map(self._sentences, chunk.items)))
        if self._options.fold_letters:
            sentences = _mapped(sentences, self._folded)
        sentences = self.spellings.applied(sentences)
        if self._options.unit != "form" and lacks_lemmas:
            sentences, self.has_lemmatized = _mapped(sentences, self._lemmas), True
        return Chunk(chunk.file, chunk.start, chunk.is_first, sentences)

    def token_sequences(self, typed: str) -> list[tuple[str, ...]]:
        """The tokens that words in a user's list may have become in the corpus."""
        found = [Sentence("", list(tokens)) for tokens in self._cuts(typed)]
        found = self.spellings.applied(found)
        if self._options.unit != "form" and not why_no_lemmas(self._language):
            found = _mapped(found, self._lemmas) + found
        return [tuple(each.tokens) for each in found]

    def _cuts(self, typed: str) -> list[tuple[str, ...]]:
        """Running text has two tokens for "to-day", and a file of tokens has one."""
        typed = fold_letters(typed) if self._options.fold_letters else typed
        cuts = self.tokenizer.words(typed), filter(None, self.tokenizer.tokens(typed.split()))
        return list(filter(None, dict.fromkeys(map(tuple, cuts))))

    def _sentences(self, item: Passage | Words) -> Iterator[Sentence] | list[Sentence]:
        if isinstance(item, Words):
            return word_sentences(item, self.tokenizer, self._options.unit != "form")
        text = item.text.replace("\n", " ")
        if item.written is not None:
            return self.tokenizer.prepared_sentences(text, item.written, item.is_one_sentence)
        if item.is_one_sentence:
            return self.tokenizer.sentence(text)
        return [] if text.isspace() else self.tokenizer.sentences(text)

    def _lemma(self, token: str) -> str:
        assert self._language
        return self.tokenizer.token(lemmatizer(self._language)(token)) or token


def word_sentences(words: Words, tokenizer: Tokenizer, as_lemmas: bool = False) -> list[Sentence]:
    """None if it has no words, and several if it is too long."""
    tokens = tokenizer.tokens(words.lemmas if as_lemmas and words.lemmas else words.forms)
    tags = words.tags
    kept = [
        place
        for place, token in enumerate(tokens)
        if token and (tokenizer.keep_punctuation or not tags or tags[place] != "PUNCT")
    ]
    whole = Sentence(words.written, tokens, tags, words.heads, words.relations)
    return within_limit(whole, kept, words.forms)


def with_tags_in_tokens(chunk: SentenceChunk) -> SentenceChunk:
    """For --unit lemma-pos: noun#dog."""
    sentences = []
    for each in chunk.items:
        pairs = zip(each.tags or [""] * len(each.tokens), each.tokens, strict=True)
        sentences.append(each._replace(tokens=[f"{t.lower() or 'x'}#{word}" for t, word in pairs]))
    return chunk._replace(items=sentences)


def _mapped(sentences: list[Sentence], words: Memo[str]) -> list[Sentence]:
    return [each._replace(tokens=list(map(words.__getitem__, each.tokens))) for each in sentences]
