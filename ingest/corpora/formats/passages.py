"""Sentences from text that arrives in pieces, in bounded memory."""

import re

from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import PIECE_CHARACTERS

# Thai, Lao, Burmese, Khmer, Chinese and Japanese wrap anywhere, so a line end is not a space.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
_WRAP_INSIDE_WORD = re.compile(f"\n(?<={_UNSPACED}\n)[ \t]*(?={_UNSPACED})|\n(?<=\xad\n)[ \t]*")
_UP_TO_LAST_GAP = re.compile(r".*[\s、，。]", re.DOTALL)


class Passage:
    """A paragraph in the making, within which line ends are only wrapping."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.is_one_sentence = False
        self._pieces: list[str] = []
        self._size = 0

    def add(self, piece: str) -> list[Sentence]:
        """Take more text, and give up the finished sentences if much is waiting."""
        self._pieces.append(piece)
        self._size += len(piece)
        if self._size < PIECE_CHARACTERS:
            return []
        text = self._take()
        # The last sentence may go on, and where it starts may depend on what follows.
        spans = [text] if self.is_one_sentence else list(self._tokenizer.sentence_spans(text))
        cut = len(text) - sum(map(len, spans[-2:]))
        if len(text) - cut > PIECE_CHARACTERS // 2:
            gap = _UP_TO_LAST_GAP.match(text, len(text) - PIECE_CHARACTERS // 2)
            cut = gap.end() if gap else len(text)
        self._pieces, self._size = [text[cut:]], len(text) - cut
        return self._sentences(text[:cut])

    def end(self) -> list[Sentence]:
        return self._sentences(self._take()) if self._pieces else []

    def _take(self) -> str:
        text = "".join(self._pieces)
        self._pieces, self._size = [], 0
        if not text.isascii() and not self._tokenizer.tokenized:
            text = _WRAP_INSIDE_WORD.sub("", text)
        return text.replace("\n", " ")

    def _sentences(self, text: str) -> list[Sentence]:
        if text.isspace():
            return []
        if self.is_one_sentence:
            return self._tokenizer.sentence(text)
        return list(self._tokenizer.sentences(text))
