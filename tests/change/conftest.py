"""Speeches with known differences. A sentence keeps to one topic, and a planted word joins it."""

import csv
import shutil
from random import Random

import pytest

import wordstab

from made_up_text import topic_documents

SPEAKERS, SPEECHES, BREAK_YEAR = 40, 240, 1960


def planted_topics(speaker, year, random):
    return {
        "steady": 0,
        "partisan": 1 + speaker % 2,
        "sudden": 3 + (year >= BREAK_YEAR),
        "gradual": 5 + (random.random() < (year - 1900) / 120),
    }


def speeches():
    random = Random(0)
    for number, sentences in enumerate(topic_documents(documents=SPEECHES, sentences=40)):
        speaker, year = number % SPEAKERS, 1900 + number // 2
        for place, sentence in enumerate(sentences):
            words = sentence.split()
            for word, topic in planted_topics(speaker, year, random).items():
                if words[0].startswith(f"t{topic}") and random.random() < 0.5:
                    words.insert(2, word.capitalize())
            sentences[place] = " ".join(words).replace("t", "T", 1) + "."
        yield {
            "text": " ".join(sentences),
            "speaker": f"speaker {speaker}",
            "party": ("left", "right")[speaker % 2],
            "year": year,
            "day": f"{year}-0{1 + number % 2 * 6}-01",
            "era": ("old", "new")[year >= BREAK_YEAR],
            "house": "abc"[speaker % 3] if number > 4 else "",
            "country": "one",
            "first": "yes" if number == 0 else "no",
        }


@pytest.fixture(scope="session")
def spoken_original(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("spoken"), list(speeches())
    with (folder / "speeches.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    db = folder / "test.duckdb"
    wordstab.ingest_corpus("speeches", folder / "speeches.csv", text_column="text", db=db)
    wordstab.contrast("speeches", by="party", cluster="speaker", name="parties", jobs=1, db=db)
    wordstab.timeline("speeches", by="year", name="years", jobs=1, db=db)
    return db


@pytest.fixture
def spoken(spoken_original, db):
    """With the contrast "parties" and the timeline "years"."""
    shutil.copy(spoken_original, db)
    shutil.copytree(f"{spoken_original}.files", f"{db}.files")
    return db
