"""The warnings about what was read. Each names a flag, which must then cure it."""

import json
import random
import re
import shlex

import pytest

import wordstab
from wordstab.errors import InputError

from small_corpora import NINE

RANDOM = random.Random(0)
WORDS = ["boat", "gull", "left", "the", "rock", "wind", "cold", "came", "from", "north", "rain"]
TEXTS = [
    " ".join(" ".join(RANDOM.choices(WORDS, k=8)).capitalize() + "." for _ in range(6))
    for _ in range(12)
]
NOTICE = "Copyright 2010 (Coast Gazette), all rights are reserved."


def each_word(template):
    return "\n".join(re.sub(r"\w+", template, text) for text in TEXTS)


FAULTS = {
    "sentences of one word": "\n".join(" ".join(TEXTS).replace(".", "").split()),
    "tokens are numbers": each_word(r"\g<0> 1,500"),
    "tags of markup": each_word(r'<w pos="n">\g<0></w>'),
    "attached to its words": each_word(r"\g<0>/nn").replace(".", " ./. "),
    "attached to its": each_word(r"\g<0>_NN1").replace(".", " ._. "),
    "times, as in": "\n".join(f"{text}\n1:0{n}:15.200" for n, text in enumerate(TEXTS)),
    "escapes or commands": r"\n".join(TEXTS) + r" \emph{north}",
    "labels, which": "\n".join(f"__label__pos {text}" for text in TEXTS),
    "mail headers": "\n".join(f"Subject: boats {n}\n\n{text}" for n, text in enumerate(TEXTS)),
    "retweets": json.dumps([*TEXTS, "RT @ann: The boats left the har…"]),
    "exactly repeat": json.dumps(TEXTS + TEXTS[:2]),
    "mostly repeat": json.dumps(TEXTS + [f"{text} More." for text in TEXTS[:3]]),
    "comes 12 times": json.dumps([f"{text} {NOTICE}" for text in TEXTS]),
    "The line 'Turn to the next page'": "\nTurn to the next page\n".join(TEXTS),
    "was not read": json.dumps([{"text": a, "reply": a[::-1]} for a in TEXTS]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_flag_in_a_warning_cures_it(tmp_path, run, db, fault):
    path = tmp_path / ("a.json" if FAULTS[fault].startswith("[") else "a.txt")
    path.write_text(FAULTS[fault], encoding="utf-8")
    [warning] = run("ingest", "corpus", "c", path, "--preview").stderr.splitlines()
    assert fault in warning
    flags = re.findall(r"--strip '[^']*'|--text-column \w+", warning)
    flags = flags or re.findall(r"--format \w+|--[a-z-]+", warning)[:1]
    cured = run("ingest", "corpus", "c", path, "--preview", *shlex.split(" ".join(flags)))
    assert cured.exit_code == 0 and "Warning" not in cured.stderr, cured.stderr
    assert not list(tmp_path.glob(f"{db.name}*"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Le garÃ§on est dÃ©jÃ  lÃ .", "garbled"),
        ("Das Verſpro\uf502ene kam.", "private font"),
        ('var posts = [{"id": 1, "text": "The boats"}]', "fields of JSON"),
        ("The bo@@ ats left the har@@ bour .", "cut into pieces"),
        ("boats left\tBoote gingen\ngulls came\tMöwen kamen", "columns that tabs"),
        ("The DT boats NNS left VBD.", "parts of speech among"),
    ],
)
def test_a_fault_whose_cure_is_a_choice_stops_the_command(tmp_path, run, db, text, fault):
    (tmp_path / "a.txt").write_text(f"{text}\n" * 3, encoding="utf-8")
    stopped = run("ingest", "corpus", "c", tmp_path / "a.txt", "--format", "prose")
    assert stopped.exit_code == 2 and fault in stopped.stderr and "--as-is" in stopped.stderr
    assert not db.exists()
    assert run("ingest", "corpus", "c", tmp_path / "a.txt", "--as-is").exit_code == 0


def test_many_repeated_documents_stop_the_command(db):
    with pytest.raises(InputError, match=r"4 documents exactly.*--drop-duplicates.*--as-is"):
        wordstab.ingest_corpus("c", texts=TEXTS + TEXTS[:4], db=db)
    assert (
        wordstab.ingest_corpus("c", texts=TEXTS + TEXTS[:4], as_is=True, db=db)["documents"] == 16
    )


BOOK = "Title: A\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n{}\nEnd of the Project Gutenberg"
CLEAN = "\n".join(TEXTS)


@pytest.mark.parametrize(
    ("text", "undoing"),
    [
        (BOOK.format(CLEAN) + " EBook\nThe licence.", "--keep-gutenberg"),
        (CLEAN.replace("north", "nor-\nth").replace("nor-\nth", "north", 20), "--keep-hyphens"),
        (" [Applause]\n".join(TEXTS), "--keep-notes"),
        (" (Loud laughter.)\n".join(TEXTS), "--keep-notes"),
        (" (Beifall bei der SPD)\n".join(TEXTS), "--keep-notes"),
        (CLEAN.replace("north", "nor-th", 20), "--keep-variants"),
    ],
    ids=["gutenberg", "broken", "brackets", "parentheses", "german", "variants"],
)
def test_what_needs_no_choice_is_mended_and_a_flag_undoes_it(tmp_path, run, rows, text, undoing):
    for name, content in {"a.txt": text, "clean.txt": CLEAN}.items():
        (tmp_path / name).write_text(content)
    run("ingest", "corpus", "clean", tmp_path / "clean.txt")
    assert undoing in run("ingest", "corpus", "mended", tmp_path / "a.txt").stderr
    run("ingest", "corpus", "kept", tmp_path / "a.txt", undoing)
    run("ingest", "corpus", "raw", tmp_path / "a.txt", "--as-is")
    sizes = {row["corpus"]: (row["tokens"], row["types"]) for row in rows("from corpora")}
    assert sizes["mended"] == sizes["clean"] != sizes["kept"] == sizes["raw"]


def test_a_fault_that_starts_late_in_a_corpus_is_mended_throughout(db, monkeypatch):
    monkeypatch.setattr("wordstab.ingest.corpora.chunks.HELD_CHARACTERS", 100)
    texts = [f"We co-operate. {text}" for text in TEXTS[:6]]
    texts += [f"We cooperate. [Applause] {text}" for text in TEXTS[6:]]
    origin = wordstab.ingest_corpus("c", texts=texts, db=db)["origin"]
    assert origin["join_variants"] and origin["drop_notes"]
    found = wordstab.uses("c", "co-operate", db=db)
    assert {row["as_written"] for row in found.rows} == {"co-operate", "cooperate"}
    assert found.uses == 12


def test_a_rare_hyphen_does_not_join_two_words(read_small):
    words = read_small("a.txt", "They recover. " * 100 + "They re-cover it. " * 3).words
    assert words[-1] == "they re cover it"


@pytest.mark.parametrize("most_held", [10**6, 1500])
def test_strip_finds_a_match_that_crosses_chunks(read_small, monkeypatch, most_held):
    monkeypatch.setattr("wordstab.ingest.corpora.chunks.CHUNK_CHARACTERS", 50)
    monkeypatch.setattr("wordstab.ingest.corpora.preparing.removing._MOST_HELD", most_held)
    text = "".join(f"{each}\nBEGIN\n{NOTICE}\n{NOTICE}\nEND\n" for each in TEXTS)
    found = read_small("a.txt", text, strip=("(?s)BEGIN.*?END",), format="sentences")
    assert found.words == read_small("b.txt", CLEAN, format="sentences").words


def test_plain_prose_gets_no_warning(read_small, warnings):
    read_small("a.json", json.dumps([*TEXTS, "Yes.", "In 1900, pre- and post-war."]))
    assert warnings() == []


def test_preview(tmp_path, run):
    (tmp_path / "a.csv").write_text(f"id,year,text\na,1900,{NINE[0]}\nb,1901,\x1b{NINE[1]}\n")
    assert run("ingest", "corpus", "c", tmp_path / "a.csv", "--preview").stdout == (
        "Format: csv (1 file).\n\n"
        f"Document a\n  id: a\n  year: 1900\n  | {NINE[0]}\n\n"
        f"Document b\n  id: b\n  year: 1901\n  | {NINE[1]}\n\n"
        "column  type      values  range         missing\n"
        "id      category       2  a to b        0\n"
        "year    number         2  1900 to 1901  0\n"
        "--column-type COLUMN=TYPE corrects a type, and COLUMN=text keeps cells as written.\n"
        "The corpus has 2 documents, 2 sentences and 9 tokens. Nothing was stored.\n"
    )


def test_preview_reads_the_start_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("wordstab.ingest.corpora.chunks.HELD_CHARACTERS", 1000)
    (tmp_path / "a.txt").write_text("\n".join(TEXTS))
    (tmp_path / "b.txt").write_text("Not reached.")
    preview = wordstab.preview_corpus(tmp_path)
    assert (preview.is_whole, preview.documents) == (False, 1)


@pytest.mark.parametrize("line", ["w{word}", "w{word} rare{number}"])
def test_text_with_no_contexts_is_not_trained_on(tmp_path, db, rows, line):
    lines = (line.format(word=number % 40, number=number) for number in range(400))
    (tmp_path / "a.txt").write_text("w1 w2\n" + "\n".join(lines))
    wordstab.ingest_corpus("c", tmp_path / "a.txt", db=db)
    with pytest.raises(InputError, match="no contexts to learn from"):
        wordstab.train("c", jobs=1, db=db)
    assert rows("from ensembles") == []
