"""Lists with a title above them, or a total below."""

import pytest

from wordstab.ingest.benchmarks.formats import Reader
from wordstab.ingest.benchmarks.grids import Columns
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import open_text
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.lexicons.entries import LexiconFile
from wordstab.ingest.lexicons.word_tables import read_word_table

PAIRS = "boat ship 9.0\nsail mast 6.5\nnet fish 5.0\ngull seal 4.0\nrock pier 3.0\nwind rain 5.5\n"
TABLE = "word1,word2,score\n" + PAIRS.replace(" ", ",")
NORMS = "word,valence\nboat,6.0\nrain,4.0\nwind,5.0\n"


@pytest.mark.parametrize(
    ("content", "pairs"),
    [
        (f"Harbour word pairs\n\nword1 word2 score\n{PAIRS}", 6),
        (f"{PAIRS}Total 33\n", 6),
        (f"{PAIRS}Total: 6 pairs\n", 6),
        (f"{TABLE}Total,6 pairs,33.0\n", 6),
        (f"{TABLE}\nSum,,33\nMean,,5.5\nSD,,2.1\n", 6),
        (TABLE.replace("\n", ",x\n") + ",Total,33,\n", 6),
        (f"{TABLE},,33\n", 6),
        (f"{TABLE}Yhteensä,6,33\n", 6),
        (f"{TABLE}total,sum,9.5\n", 7),
        (f"{TABLE}mean,cruel,5.5\n", 7),
    ],
)
def test_pairs(tmp_path, warnings, content, pairs):
    (tmp_path / "pairs").write_text(content, encoding="utf-8")
    with open_source(tmp_path / "pairs") as source:
        _, items = Reader(None, Columns(), None, Tokenizer()).read(open_text(source), True)
    assert (len(items), items[0].words) == (pairs, ["boat"])
    assert len(warnings()) == (pairs == 6 and not content.startswith("Harbour"))


@pytest.mark.parametrize(
    ("last", "is_word"),
    [("Total,15.0", False), ("Average,5.0", False), ("total,5.5", True), ("mean,5.0", True)],
)
def test_norms(tmp_path, last, is_word):
    (tmp_path / "norms.csv").write_text(NORMS + last)
    with open_source(tmp_path / "norms.csv") as source:
        entries = list(read_word_table(LexiconFile(open_text(source), "eng", Tokenizer(), None)))
    assert len(entries) == 3 + is_word
