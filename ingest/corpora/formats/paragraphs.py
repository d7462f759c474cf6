"""Passages from text that arrives in pieces, in bounded memory."""

import re

from wordstab.ingest.corpora.formats.interface import Passage
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import PIECE_CHARACTERS

HYPHENS = "-‐¬⸗"  # transcribers of old print use the last two

# Thai, Lao, Burmese, Khmer, Chinese and Japanese wrap anywhere, so a line end is not a space.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_WRAP_INSIDE_WORD = re.compile(f"\n(?<=[{UNSPACED}]\n)[ \t]*(?=[{UNSPACED}])|\n(?<=\xad\n)[ \t]*")
_UP_TO_LAST_GAP = re.compile(r".*[\s、，。]", re.DOTALL)


class Paragraph:
    """A paragraph in the making, within which line ends are only wrapping."""

    def __init__(self, tokenizer: Tokenizer, is_one_sentence: bool = False) -> None:
        self._tokenizer = tokenizer
        self.is_one_sentence = is_one_sentence
        self._pieces: list[str] = []
        self._size = 0

    def add(self, piece: str) -> list[Passage]:
        """Take more text, and give up the finished sentences if much is waiting."""
        self._pieces.append(piece)
        self._size += len(piece)
        if self._size < PIECE_CHARACTERS:
            return []
        text = self._take()
        # The last sentence may go on, and where it starts may depend on what follows.
        unwrapped = text.replace("\n", " ")
        spans = [text] if self.is_one_sentence else list(self._tokenizer.sentence_spans(unwrapped))
        cut = len(text) - sum(map(len, spans[-2:]))
        if len(text) - cut > PIECE_CHARACTERS // 2:
            gap = _UP_TO_LAST_GAP.match(text, len(text) - PIECE_CHARACTERS // 2)
            cut = gap.end() if gap else len(text)
        self._pieces, self._size = [text[cut:]], len(text) - cut
        return [Passage(text[:cut], self.is_one_sentence)]

    def add_line(self, piece: str) -> list[Passage]:
        """Where each line is a paragraph. A long one comes in several pieces."""
        return self.end(piece) if piece.endswith("\n") else self.add(piece)

    def drop_last_hyphen(self) -> None:
        if self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip(HYPHENS).rstrip()

    def end(self, last: str = "") -> list[Passage]:
        """What is left, with a `last` piece."""
        if not self._pieces and len(last) < PIECE_CHARACTERS:  # as where each line is a paragraph
            return [Passage(self._mended(last), self.is_one_sentence)] if last else []
        passages = self.add(last) if last else []
        if self._pieces:
            passages.append(Passage(self._take(), self.is_one_sentence))
        return passages

    def _take(self) -> str:
        text = "".join(self._pieces)
        self._pieces, self._size = [], 0
        return self._mended(text)

    def _mended(self, text: str) -> str:
        is_wrapped = text.find("\n") < len(text) - 1 or text.endswith("\xad\n")
        if is_wrapped and not text.isascii() and not self._tokenizer.tokenized:
            text = _WRAP_INSIDE_WORD.sub("", text)
        return text
