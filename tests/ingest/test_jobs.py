import bz2
import logging
import multiprocessing
import os
import random
import re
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
from wordstab.ingest.corpora.chunks import Chunk, Sentence
from wordstab.ingest.corpora.formats.interface import Passage, Start
from wordstab.ingest.corpora.sentences import SentenceMaker, tokenizer_for
from wordstab.options.reading import ReadingOptions

from made_up_text import write_corpus

PAGE = "<page><title>{0}</title><ns>0</ns><revision><text>{1}</text></revision></page>"


@pytest.fixture
def submitted(monkeypatch):
    """Makes workers take even a small corpus, and lists what they are given."""
    functions, start = [], workers.Workers._start

    def start_and_wait(self, function):
        start(self, function)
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
    assert len(submitted) > 20 and len(set(submitted)) == 2  # small files, and sentences
    assert set(readers()) <= set(before)


def test_large_and_small_files_and_their_faults_keep_their_order(tmp_path, submitted, caplog):
    folder = write_corpus(tmp_path / "text")
    page = PAGE.format("A", f"A [[link|word]].{{{{{'cite' * 30_000}}}}}")
    (folder / "1.xml").write_text(f"<mediawiki>{page * 10}</mediawiki>")
    (folder / "2.jsonl").write_text('{"text": "A record."}\n{"id": 2}\n')
    (folder / "3.xml").write_text("<a>Cut short.")
    (folder / "4.txt").write_bytes("Un café.".encode("cp1252"))
    (folder / "5").symlink_to(tmp_path / "nowhere")
    (folder / "6.png").write_bytes(b"\x89PNG")
    outcomes = []
    for jobs in (1, 3):
        caplog.clear()
        db = tmp_path / f"{jobs}.duckdb"
        row = wordstab.ingest_corpus("c", folder, jobs=jobs, skip_unreadable=True, db=db)
        [stored] = (tmp_path / f"{jobs}.duckdb.files/corpora").iterdir()
        outcomes.append((stored.name, row["origin"], caplog.messages))
    assert outcomes[0] == outcomes[1]
    assert len(set(submitted)) == 3  # small files, wikitext, and sentences
    assert re.search(r"Skipped 3 files.*3\.xml.*/5:.*6\.png", caplog.text)
    assert "4.txt as cp1252" in caplog.text and "2.jsonl, line 2" in caplog.text


def test_workers_share_a_large_treebank_and_name_its_faulty_line(tmp_path, submitted, db):
    sentence = "# text = Go\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t" + "x" * 500 + "\n\n"
    path = tmp_path / "a.conllu"
    path.write_text(sentence * 3000)
    assert wordstab.ingest_corpus("c", path, jobs=2, db=db)["sentences"] == 3000
    assert len(submitted) > 20
    path.write_text(sentence * 2500 + "1\tGo\n\n" + sentence * 500)
    with pytest.raises(InputError, match="line 7501: has 2 tab-separated"):
        wordstab.ingest_corpus("d", path, jobs=2, db=db)


def test_a_bad_file_stops_before_any_worker_and_stores_nothing(tmp_path, submitted, db):
    (tmp_path / "a.txt").write_bytes(b"The boats left the harbour.\n" * 120_000 + b"\xff\n")
    before = readers()
    with pytest.raises(InputError, match="line 120001"):
        wordstab.ingest_corpus("c", tmp_path / "a.txt", jobs=2, db=db)
    assert not submitted and set(readers()) <= set(before)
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
    with pytest.raises(InputError, match="`jobs` is 0"):
        wordstab.ingest_corpus("c", write_corpus(tmp_path / "text"), jobs=0, db=db)


WHITE_SPACE = [each for each in map(chr, range(0x3001)) if each.isspace()]
PIECES = [
    "Boat", "a-b", " ", " ", ". ", "Mr. ", "\n", "—", "我们使用", "ข้าว", "x" * 101, "é!", "\u0301",
    "ΟΔΟΣ", "가나", "हि", "'", "3.5", "🇫🇷", "go " * 600,
]  # fmt: skip


def plain_sentences(span, options):
    """Its texts and tokens, by a breaker for each stretch, and how many tokens were too long."""
    text = normalize("NFC", " ".join(span.split()))
    words = text.split()
    if not options.tokenized:
        words = [word for stretch in words for word in WordBreaker(stretch, "en")]
    words = [word for word in words if options.keep_punctuation or any(map(str.isalnum, word))]
    tokens = [normalize("NFC", word.lower()) for word in words if len(word) <= 100]
    parts = [tokens[start : start + 1000] for start in range(0, len(tokens), 1000)]
    sentences = [Sentence(text if len(parts) == 1 else " ".join(part), part) for part in parts]
    return sentences, len(words) - len(tokens)


@pytest.mark.parametrize("options", [{}, {"keep_punctuation": True}, {"tokenized": True}])
def test_a_batch_has_the_sentences_of_its_passages_taken_singly(options):
    draw, options = random.Random(0), ReadingOptions(**options)
    tokenizer = tokenizer_for(options, None)

    def passage():
        pieces = draw.choices([*PIECES, *draw.sample(WHITE_SPACE, 3)], k=draw.randrange(12))
        return Passage("".join(pieces), draw.random() < 0.3)

    for _ in range(100):
        documents = [[passage() for _ in range(draw.randint(1, 3))] for _ in range(3)]
        made = SentenceMaker(options, None)([Chunk("", Start("a"), True, it) for it in documents])
        overlong, used = 0, []
        for passages, chunk in zip(documents, batches.unpacked([made.batch]), strict=True):
            expected = []
            for text, is_one, _ in passages:
                for span in [text] if is_one else tokenizer.sentence_spans(text.replace("\n", " ")):
                    sentences, dropped = plain_sentences(span, options)
                    expected += sentences
                    overlong += dropped
            assert chunk.items == expected
            used += [token for sentence in expected for token in sentence.tokens]
        assert (made.overlong, made.batch.words) == (overlong, list(dict.fromkeys(used)))
