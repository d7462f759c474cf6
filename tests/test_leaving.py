"""What `publish`, `export` and `report` give away: marked values are planted, and searched for."""

import csv
import inspect
import io
import re
import sqlite3
from contextlib import closing
from dataclasses import fields

import numpy as np
import pyarrow.parquet as pq
import pytest

import wordstab
from wordstab.db import Database, leaving
from wordstab.db.analysis import Analysis
from wordstab.db.leaving import OPTIONS, Leaving, listed
from wordstab.options.reading import ReadingOptions
from wordstab.publish import building
from wordstab.workflows.study_steps import ANALYSES, INPUTS

from made_up_text import topic_documents

# Each is planted as zz and its name. These must stay at home without their flag.
OF_DOCUMENTS = {"lone", "undated", "note", "where", "strip", "include", "exclude", "slice", "item"}
OF_DOCUMENTS |= {"ward", "code"}
OF_TEXT = {"once", "sentence"}
NAMES = {"document", "file"}  # which a quoted sentence brings along
REMEDY = "add each to a section of db/leaving.txt, which is [never] if it must stay at home"


def unlisted(relation, names):
    return sorted(set(names) - {it for each in listed().values() for it in each.get(relation, ())})


def test_every_public_column_is_on_one_side(trained_original):
    with Database(trained_original).read() as session:
        columns = {(row["relation"], row["name"]) for row in session.rows("catalog/columns")}
    missing = [f"{view}.{name}" for view, name in sorted(columns) if unlisted(view, [name])]
    assert not missing, f"May these columns be published? Decide, and {REMEDY}: {missing}"
    known = {(view, it) for each in listed().values() for view in each for it in each[view]}
    gone = sorted(each for each in known - columns if each[0] != OPTIONS)
    assert not gone, f"Take these out of db/leaving.txt, since no view has them: {gone}"


def test_every_option_is_on_one_side():
    kinds = [ReadingOptions, *(Analysis.kinds[kind] for kind in ANALYSES)]
    names = {each.name for kind in kinds for each in fields(kind) if each.compare}
    for reader in INPUTS.values():
        names.update(inspect.signature(getattr(wordstab, reader.function)).parameters)
    missing = unlisted(OPTIONS, names - {"db", "jobs", "options", "replace", "texts"})
    assert not missing, f"May these options be published? Under {OPTIONS}, {REMEDY}: {missing}"


def test_what_is_not_listed_stays_at_home(trained_original, monkeypatch):
    monkeypatch.setattr(leaving, "listed", lambda: {"always": {"corpora": ["corpus", "origin"]}})
    with Database(trained_original).read() as home:
        session = Leaving(home, documents=True, examples=True)
        (corpus,) = session.select("corpora")
        assert session.select("runs") == []
    assert set(corpus.pop("origin").values()) == {"[withheld]"}
    assert set(corpus.values()) == {"topics", None}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zzfolder")
    db, texts = folder / "w.duckdb", folder / "texts"
    texts.mkdir()
    table = [["file", "nurse", "year", "note"]]
    for number, sentences in enumerate(topic_documents()):
        name = f"zzdocument{number}.txt"
        sentences = [f"{each} zzsentence{number}x{place}" for place, each in enumerate(sentences)]
        (texts / name).write_text("\n".join([*sentences, "zzstrip" if number else "zzonce"]))
        nurse = ["zzlone", "it's \"zzlone'", *["day", "night"] * 29][number]
        table.append([name, nurse, "zzundated" if number == 5 else 1850 + number, "=zznote"])
    with (folder / "about.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    small = {"jobs": 1, "db": db}
    reading = {"format": "sentences", "metadata": folder / "about.csv", "strip": "zzstrip"}
    reading |= {"include": ["*.txt", "zzinclude"], "exclude": "zzexclude", "language": "en"}
    wordstab.ingest_corpus("all", texts, **reading, **small)
    wordstab.ingest_subset("kept", "all", where="nurse != 'zzwhere'", db=db)
    (folder / "wards.csv").write_text("nurse,ward\nday,zzward\nnight,zzcode\n")
    wordstab.ingest_metadata("all", folder / "wards.csv", column_type="ward=category:zzcode", db=db)
    files = [folder / f"zzfile{number}.txt" for number in (1, 2)]
    for file, document in zip(files, topic_documents(documents=2, sentences=200), strict=True):
        file.write_text("\n".join(document))
    wordstab.ingest_corpus("two", files, format="sentences", **small)
    for corpus in ("kept", "two"):
        wordstab.train(corpus, name=corpus, runs=2, dim=8, k=5, depth=5, **small)
    wordstab.contrast("all", by="nurse", words="t0w0,absent", name="shifts", **small)
    wordstab.timeline("all", by="year", words="t0w0", name="years", **small)
    (folder / "norms.csv").write_text("word,valence\nzzonce,1\nt0w0,2\n")
    wordstab.ingest_lexicon(folder / "norms.csv", db=db)

    ids = [f"zzitem{number}" for number in range(20)]
    (folder / "kinds.csv").write_text("id,kind\n" + "".join(f"{it},zzslice\n" for it in ids))
    for seed in (1, 2):
        vectors = np.random.default_rng(seed).normal(size=(20, 3))
        np.savez(folder / f"{seed}.npz", words=ids, vectors=vectors)
    slices = {"metadata": folder / "kinds.csv", "slice_by": "kind", "series": "nightly"}
    wordstab.check(folder / "1.npz", folder / "2.npz", min_overlap=0, k=2, **slices, db=db)
    return db


def text_in(folder):
    """All that is in its files, with what Parquet compresses and SQLite splits over pages."""
    parts = []
    for path in (each for each in folder.rglob("*") if each.is_file()):
        parts += [path.name, path.read_bytes().decode("latin-1")]
        if path.suffix == ".parquet":
            parts.append(str(pq.read_table(path).to_pydict()))
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as connection:
                parts += connection.iterdump()
    return "\n".join(parts)


@pytest.mark.parametrize("flags", [[], ["--documents"], ["--examples"]], ids=" ".join)
@pytest.mark.parametrize("command", ["publish", "export", "report"])
def test_a_marked_value_leaves_only_with_its_flag(
    planted, run, tmp_path, monkeypatch, command, flags
):
    monkeypatch.setattr(building, "store_charts", lambda path: 0)  # which reads only the copy
    out = tmp_path / "out"
    out.mkdir()
    target = ["*", "-o", out / "r.md"] if command == "report" else [out]
    assert run(command, *target, *flags, "--db", planted).exit_code == 0
    text = text_in(out)
    marks = OF_DOCUMENTS | OF_TEXT | NAMES | {"folder"}
    found = set(re.findall(f"zz({'|'.join(marks)})", text))
    if not flags:
        assert found == set()
    elif flags == ["--examples"]:
        assert {"sentence", "document"} <= found <= OF_TEXT | NAMES
    elif command == "report":
        assert found == {"lone", "where", "strip", "include", "exclude", "file", "code"}
    else:
        assert found == OF_DOCUMENTS | NAMES


def test_what_an_earlier_release_stored_is_withheld_too(released):
    stored = {
        "Left out 2 documents, since nurse 'X', \"Y's\" and 4 more each have just one document.": (
            "Left out 2 documents, since nurse [withheld] each have just one document."
        ),
        "Left out 1 document whose mother's year is no number: 'x\\'. y'.": (
            "Left out 1 document whose mother's year is no number: [withheld]."
        ),
        "Not in 'early': 'absent'.": "Not in 'early': 'absent'.",
    }
    with Database(released).write() as home:
        home.update("store.change_designs", {"warnings": list(stored)})
    with Database(released).read() as home:
        session = Leaving(home, documents=False, examples=False)
        assert session.select("timeline_summary")[0]["warnings"] == list(stored.values())
        assert session.find("corpora", corpus="first-years")["origin"] == {"where": "[withheld]"}
        for view in ("phrase_cosines", "word_cosines", "documents"):
            assert home.select(view) and not session.select(view)


def test_a_words_first_position_leaves_only_with_the_text(planted, tmp_path):
    def features(**flags):
        wordstab.export_parquet(tmp_path / "out", relation="word_features", db=planted, **flags)
        return pq.read_table(tmp_path / "out/word_features.parquet")

    plain = features()
    assert plain["first_position"].null_count == len(plain) > 200
    assert features(examples=True)["first_position"].null_count == 0


def test_to_name_a_relation_is_to_ask_for_it(planted, tmp_path):
    wordstab.export_parquet(tmp_path / "a", relation=["contrast_sentences", "corpora"], db=planted)
    assert set(re.findall("zz(sentence|note|where)", text_in(tmp_path / "a"))) == {"sentence"}
    wordstab.export_parquet(tmp_path / "b", relation="documents", db=planted)
    assert "zznote" in text_in(tmp_path / "b")


def test_a_study_file_repeats_the_work_or_refuses_to_run(planted, run, rows, db, tmp_path):
    repeat = ("run", tmp_path / "r-md-files/study.toml", "--data", planted.parent, "--jobs", 1)
    assert "--documents" in run("report", "kept", "-o", tmp_path / "r.md", "--db", planted).stderr
    refused = run(*repeat)
    assert refused.exit_code == 2 and "withheld include; fill it in" in refused.stderr
    wordstab.report("kept", tmp_path / "r.md", documents=True, db=planted)
    assert run(*repeat).exit_code == 0
    query = "from stabilities where ensemble = 'kept' order by word"
    assert rows(query) == wordstab.query(query, db=planted).to_pylist() != []
    query = "from document_values where corpus in ('all', 'kept') order by all"
    assert rows(query) == wordstab.query(query, db=planted).to_pylist()


def test_uses_has_a_safe_column_for_each_column_of_metadata(run, db, tmp_path):
    table = tmp_path / "posts.csv"
    table.write_text("text,sentence,year\n=1+1 is war,@life,1900\n- war again,,1901\n")
    wordstab.ingest_corpus("posts", table, text_column="text", jobs=1, db=db)

    def cells(*flags):
        printed = run("uses", "posts", "war", "--csv", *flags).stdout
        found = list(csv.DictReader(io.StringIO(printed)))
        assert "metadata" not in found[0]
        return [(row["sentence"], row["metadata_sentence"], row["year"]) for row in found]

    assert cells() == [("'=1+1 is war", "'@life", "1900"), ("'- war again", "", "1901")]
    assert cells("--exact")[0] == ("=1+1 is war", "@life", "1900")
