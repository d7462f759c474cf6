import bz2
import logging
import multiprocessing
import os
import random
import signal
from concurrent.futures import wait
from contextlib import closing
from unicodedata import normalize

import psutil
import pytest
from icu4py.breakers import WordBreaker

import wordstab
from wordstab.errors import InputError, WordstabError
from wordstab.ingest.corpora import batches, workers
from wordstab.ingest.corpora.chunks import Chunk
from wordstab.ingest.corpora.formats.interface import Passage, Start
from wordstab.ingest.corpora.sentences import SentenceMaker
from wordstab.ingest.corpora.tokenizer import AROUND_WORDS, Tokenizer, is_plain_word
from wordstab.reading import ReadingOptions

from made_up_text import write_corpus

PAGE = "<page><title>{0}</title><ns>0</ns><revision><text>{1}</text></revision></page>"


@pytest.fixture
def submitted(monkeypatch):
    """Makes workers take even a small corpus, and lists what they are given."""
    functions, start = [], workers.Workers._start

    def start_and_wait(self):
        start(self)
        wait([self._started])
        submit = self._executor.submit
        self._executor.submit = lambda *task: functions.append(task[0]) or submit(*task)

    monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(workers.Workers, "_start", start_and_wait)
    return functions


def readers():
    return [each for each in psutil.Process().children() if "LokyProcess" in str(each.cmdline())]


@pytest.mark.parametrize("options", [{}, {"drop_duplicates": True, "strip": "Noise"}])
def test_any_number_of_jobs_gives_the_same_corpus_and_warnings(
    tmp_path, submitted, caplog, options
):
    folder = write_corpus(tmp_path / "text")
    (folder / "long.txt").write_text(f"Noise. A {'x' * 101} word.\n" * 400)
    (folder / "marks.txt").write_text("...\n" * 500 + "At last a word.")
    pages = (PAGE.format(n, f"A [[link|word]] {{{{cite}}}} and {n}.\n" * 30) for n in range(9))
    (folder / "dump.bz2").write_bytes(
        bz2.compress(f"<mediawiki>{''.join(pages)}</mediawiki>".encode())
    )
    before, outcomes = readers(), []
    for jobs in (1, 3):
        caplog.clear()
        with caplog.at_level(logging.INFO):
            wordstab.ingest_corpus(
                "c", folder, jobs=jobs, db=tmp_path / f"{jobs}.duckdb", **options
            )
        [stored] = (tmp_path / f"{jobs}.duckdb.files/corpora").iterdir()  # named by its content
        outcomes.append((stored.name, caplog.messages))
    assert outcomes[0] == outcomes[1]
    assert "Dropped 400 tokens of over 100 characters." in caplog.messages
    assert len(submitted) > 20 and len(set(submitted)) == 2  # wikitext, and sentences
    assert set(readers()) <= set(before)


def test_a_bad_file_stops_the_workers_and_stores_nothing(tmp_path, submitted, db):
    (tmp_path / "a.txt").write_bytes(b"The boats left the harbour.\n" * 120_000 + b"\xff\n")
    before = readers()
    with pytest.raises(InputError, match="line 120001"):
        wordstab.ingest_corpus("c", tmp_path / "a.txt", jobs=2, db=db)
    assert submitted and set(readers()) <= set(before)
    assert not db.exists()


def test_a_dead_worker_is_explained(submitted):
    with closing(workers.Workers(2)) as pool, pytest.raises(WordstabError, match="--jobs 1"):
        list(pool.map(signal.raise_signal, [signal.SIGTERM]))


@pytest.mark.parametrize("is_small", [True, False])
def test_no_worker_starts_for_little_work_or_in_a_daemon(monkeypatch, is_small):
    if not is_small:
        monkeypatch.setattr(workers, "SECONDS_ALONE", 0)
        monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    with closing(workers.Workers(2)) as pool:
        assert set(pool.map(lambda _: os.getpid(), range(5))) == {os.getpid()}
        assert pool._executor is None


def test_jobs_are_one_or_more(tmp_path, db):
    with pytest.raises(InputError, match="--jobs is 0"):
        wordstab.ingest_corpus("c", write_corpus(tmp_path / "text"), jobs=0, db=db)


PIECES = ["Boat", "a-b", " ", " ", ". ", "Mr. ", "\n", "—", "我们使用", "&amp;", "x" * 101, "é!"]


@pytest.mark.parametrize("seed", range(40))
def test_a_batch_has_the_sentences_of_its_passages_taken_singly(seed):
    draw = random.Random(seed)
    pieces = PIECES if seed % 4 == 0 else [each for each in PIECES if len(each) < 100]

    def passage():
        return Passage("".join(draw.choices(pieces, k=draw.randrange(12))), draw.random() < 0.3)

    documents = [[passage() for _ in range(draw.randint(1, 3))] for _ in range(3)]
    chunks = [Chunk("", Start("a"), True, passages) for passages in documents]
    made, tokenizer = SentenceMaker(ReadingOptions(), None)(chunks), Tokenizer()
    for passages, chunk in zip(documents, batches.unpacked([made.batch]), strict=True):
        expected = []
        for text, is_one, _ in passages:
            cut = tokenizer.sentence if is_one else tokenizer.sentences
            expected += cut(text.replace("\n", " "))
        assert chunk.items == expected
    assert made.overlong == tokenizer.overlong


def test_the_shortcut_for_plain_words_agrees_with_icu():
    tokenizer = Tokenizer(keep_case=True)
    characters = [c for c in map(chr, range(0xD800)) if is_plain_word(f"a{c}") or is_plain_word(c)]
    assert {"é", "ж", "ि", "가"} <= set(characters)
    shapes = ("{0}", "{0}{0}", "a{0}", "{0}a", "a{0}'a", "a'{0}", "{0}'", "'{0}")
    words = [shape.format(c) for c in characters if c < "가" for shape in shapes]
    words += ["가", "가힣", "가a", "a가", "가'가"]
    words += [f"{mark}{word}{mark}" for mark in AROUND_WORDS for word in ("a", "жё", "कि", "가나")]
    for word in (normalize("NFC", each) for each in words):
        expected = list(filter(None, map(tokenizer.token, WordBreaker(word, "en"))))
        assert tokenizer.words(word) == expected, ascii(word)
