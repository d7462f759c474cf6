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
    "hyphen breaks": "\n".join(TEXTS).replace("north", "nor-\nth"),
    "Project Gutenberg": "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n" + TEXTS[0],
    "tags of markup": each_word(r'<w pos="n">\g<0></w>'),
    "notes in brackets": " [Applause] ".join(TEXTS),
    "notes that become": " (Laughter.) ".join(TEXTS),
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
def test_other_signs(read_small, warnings, text, fault):
    read_small("a.txt", text)
    assert fault in " ".join(warnings())


def test_plain_prose_gets_no_warning(read_small, warnings):
    read_small("a.json", json.dumps([*TEXTS, "Yes.", "In 1900, pre- and post-war."]))
    assert warnings() == []


def test_preview(tmp_path, run):
    (tmp_path / "a.csv").write_text(f"id,year,text\na,1900,{NINE[0]}\nb,1901,\x1b{NINE[1]}\n")
    assert run("ingest", "corpus", "c", tmp_path / "a.csv", "--preview").stdout == (
        "Format: csv (1 file).\n\n"
        f"Document a\n  id: a\n  year: 1900\n  | {NINE[0]}\n\n"
        f"Document b\n  id: b\n  year: 1901\n  | {NINE[1]}\n\n"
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
