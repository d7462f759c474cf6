"""Tables beside a corpus: their formats, their keys, and what every command then sees."""

import random
import zipfile
from datetime import datetime

import pandas as pd
import pyreadstat
import pytest

import wordstab
from wordstab.errors import ConflictError, InputError

TEXTS = [f"The {word} lay by the bank." for word in ("boat", "gull", "oar", "net")]
SPEECHES = {"id": [1, 2, 3, 4], "speaker_id": [4, 3, 2, 1], "text": TEXTS}
SPEAKERS = pd.DataFrame({"speaker_id": [1, 2, 3, 4], "party": ["Red", "Red", "Grün", "Grün"]})
PARTIES = ["Grün", "Grün", "Red", "Red"]


def column(db, name, corpus="c"):
    return [row["metadata"].get(name) for row in wordstab.uses(corpus, "bank", db=db).rows]


def write_workbook(frame, path):
    """The least that OpenDocument allows."""

    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = [list(frame), *frame.to_numpy().tolist()]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="A">{body}</table:table>')


def r_table(frame, separator):
    text = frame.set_axis([str(n + 1) for n in range(len(frame))]).to_csv(
        sep=separator, quoting=2, index_label=False
    )
    return text.encode()


WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "a.tsv": lambda frame, path: path.write_bytes(r_table(frame, "\t")),
    "a.txt": lambda frame, path: path.write_bytes(r_table(frame, " ")),
    "a.json": lambda frame, path: frame.to_json(path),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.feather": lambda frame, path: frame.to_feather(path),
    "a.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "a.sav": lambda frame, path: pyreadstat.write_sav(frame, path),
    "a.ods": write_workbook,
}


@pytest.mark.parametrize("name", WRITERS)
def test_one_reader_serves_corpora_metadata_lexicons_benchmarks_and_vectors(tmp_path, db, name):
    def saved(table):
        WRITERS[name](pd.DataFrame(table), tmp_path / name)
        return tmp_path / name

    wordstab.ingest_corpus("c", saved(SPEECHES), db=db)
    wordstab.ingest_metadata("c", saved(SPEAKERS), db=db)
    assert column(db, "party") == PARTIES
    if name not in ("a.csv", "a.tsv", "a.txt"):  # whose row names are further numbers
        words = ["boat", "gull", "oar", "net"]
        wordstab.ingest_lexicon(saved({"word": words, "senses": [1, 2, 3, 4]}), db=db)
        found = wordstab.query("select senses from word_features where word = 'oar'", db=db)
        assert found["senses"].to_pylist() == [3]
        pairs = saved({"word1": words, "word2": words[::-1], "score": [1.5, 2, 3, 4]})
        assert wordstab.ingest_benchmark("b", pairs, db=db)["test_items"] == 4
        vectors = saved({"word": words, "d1": [0.5, 1, 2, 3], "d2": [3.5, 2, 1, 1]})
        wordstab.ingest_vectors("v", [vectors], k=1, db=db)
        assert set(wordstab.keyed_vectors("v", db=db).index_to_key) == set(words)


def test_codes_give_their_labels_and_declared_gaps_are_missing(tmp_path, db):
    table = pd.DataFrame({"side": [1, 2, 2, 5], "text": TEXTS})
    labels, gaps = {"side": {1: "Left", 2: "Right"}}, {"side": [5]}
    pyreadstat.write_sav(
        table, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges=gaps
    )
    wordstab.ingest_corpus("c", tmp_path / "a.sav", db=db)
    assert column(db, "side") == ["Left", "Right", "Right", None]


@pytest.mark.parametrize(
    ("frequency", "first"),
    [("Y", "1850"), ("Q", "1850-04-01"), ("M", "1850-05-01"), ("W", "1850-05-06")],
)
def test_pandas_periods(read_small, frequency, first):
    periods = pd.period_range("1850-05-08", periods=4, freq=frequency)
    content = pd.DataFrame({"when": periods, "text": TEXTS}).to_parquet()
    assert first.startswith(read_small("a.parquet", content).metadata[0]["when"])


def test_what_r_and_survey_forms_add_is_no_document(read_small):
    assert read_small("a.csv", '"n","text"\n1,"A boat."\n2,NA\n').words == ["a boat"]
    survey = 'Q1,Q2\nSide?,Why?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\nRed,A boat.\n'
    assert read_small("a.csv", survey, text_column="Q2").words == ["a boat"]
    with pytest.raises(InputError, match=r"R's own format.*write\.csv"):
        read_small("a.rds", b"X\n\0\0\0\3\0\4")


@pytest.mark.parametrize(
    ("own", "table", "key", "parties"),
    [
        ({}, SPEAKERS, None, PARTIES),
        ({"speaker_id": [99, 99, 2, 1]}, SPEAKERS, "speaker_id", [None, None, "Red", "Red"]),
        ({"speaker_id": [4.0, 3.0, 2.0, None]}, SPEAKERS, None, [*PARTIES[:3], None]),
        ({}, SPEAKERS.rename(columns={"speaker_id": "id"}), "speaker_id=id", PARTIES),
        ({}, SPEAKERS.assign(share=[1, 0.5, 2, 0.25]), None, PARTIES),
        ({"land": list("aabb")}, {"Land": ["B", "A"], "party": ["Red", "Grün"]}, None, PARTIES),
        (
            {"land": list("aabb"), "year": [1, 2, 1, 2]},
            {"land": list("bbaa"), "year": [1, 2, 1, 2], "party": PARTIES[::-1]},
            None,
            PARTIES,
        ),
    ],
    ids=[
        "shared",
        "unlisted",
        "floats",
        "two names",
        "other numbers",
        "many to one",
        "two columns",
    ],
)
def test_joins_at_ingest_and_afterwards(tmp_path, db, own, table, key, parties):
    texts, about = tmp_path / "a.csv", tmp_path / "about.csv"
    pd.DataFrame(SPEECHES | own).to_csv(texts, index=False)
    pd.DataFrame(table).to_csv(about, index=False)
    wordstab.ingest_corpus("c", texts, metadata=about, metadata_key=key, db=db)
    wordstab.ingest_corpus("later", texts, db=db)
    wordstab.ingest_metadata("later", pd.DataFrame(table), on=key, db=db)
    assert column(db, "party") == column(db, "party", "later") == parties


def test_a_key_that_could_be_either_of_two_is_asked_for(db):
    wordstab.ingest_corpus("c", SPEECHES, db=db)
    with pytest.raises(InputError, match="--on speaker_id=id or --on id"):
        wordstab.ingest_metadata("c", SPEAKERS.rename(columns={"speaker_id": "id"}), db=db)
    with pytest.raises(InputError, match="have no row"):
        wordstab.ingest_metadata("c", SPEAKERS.rename(columns={"speaker_id": "member"}), db=db)
    assert column(db, "party") == [None] * 4


def test_keys_from_file_names_and_never_rs_row_names(tmp_path, db):
    for name, text in zip(["1_US", "2_US", "3_FR", "4_FR"], TEXTS, strict=True):
        (tmp_path / "texts").mkdir(exist_ok=True)
        (tmp_path / "texts" / f"{name}.txt").write_text(text)
    (tmp_path / "a.csv").write_text(
        '"","country","region"\n"1","FR","Europe"\n"2","US","America"\n'
    )
    options = {"name_pattern": "{n}_{country}", "metadata": tmp_path / "a.csv"}
    wordstab.ingest_corpus("c", tmp_path / "texts", **options, db=db)
    assert column(db, "region") == ["America", "America", "Europe", "Europe"]


def test_where_by_and_sql_see_one_type(db, rows):
    days = ["25/01/2018", "14/07/2019", "03/02/2020", "NA"]
    table = {"day": days, "party": ["Red", "red", "Red", "Blue"], "text": TEXTS}
    wordstab.ingest_corpus("c", table, db=db)
    for condition in ("day >= '2020-01-01'", "day >= '2020'", "year(day) = 2020", "day is null"):
        assert wordstab.uses("c", "bank", where=condition, db=db).uses == 1
    assert wordstab.uses("c", "bank", where="party = 'RED'", db=db).uses == 3
    groups = wordstab.uses("c", "bank", by="day", breaks="2020-01-01", db=db).groups
    assert [group["uses"] for group in groups] == [2, 1, 1]
    assert rows("select moment from document_values where moment >= '2020-01-01'") == [
        {"moment": datetime(2020, 2, 3)}
    ]
    # Its one date could be read in two ways, but the whole has shown which.
    wordstab.ingest_subset("late", "c", where="day >= '2020-01-01'", db=db)
    assert column(db, "day", "late") == ["2020-02-03"]


def test_the_time_of_day_divides_a_brief_column(db):
    times = [f"2024-05-02 {hour}:30" for hour in (10, 10, 11, 13)]
    wordstab.ingest_corpus("c", {"at": times, "text": TEXTS}, db=db)
    groups = wordstab.uses("c", "bank", by="at", step="1h", db=db).groups
    assert [(it["group"][11:], it["uses"]) for it in groups] == [
        ("10:30:00", 2), ("11:30:00", 1), ("13:30:00", 1),
    ]  # fmt: skip


def test_dates_that_could_be_read_in_two_ways_are_asked_about(db, run):
    days = ["01/02/2020", "03/04/2020", "05/01/2020", "06/01/2020"]
    wordstab.ingest_corpus("c", {"day": days, "text": TEXTS}, db=db)
    for asked in ({"where": "day > '2020-03-01'"}, {"by": "day"}):
        with pytest.raises(InputError, match="ingest metadata c --column-type day=month-first"):
            wordstab.uses("c", "bank", **asked, db=db)
    printed = run("ingest", "metadata", "c", "--column-type", "day=month-first").stdout
    assert "2020-01-02 to 2020-06-01" in printed


def planted():
    """Speeches in which the second of three sides has "bank" among other words."""
    draw = random.Random(3)
    sea, law = ([f"{stem}{letter}" for letter in "abcdefghijkl"] for stem in ("sea", "law"))
    texts = []
    for number in range(48):
        sentences = []
        for _ in range(6):
            sentences += [draw.sample(it, 6) for it in (sea, law, law if number % 3 == 1 else sea)]
            sentences[-1][3] = "bank"
        texts.append("\n".join(" ".join(words).capitalize() + "." for words in sentences))
    retrieved = [f"2024-05-02 10:{minute:02}" for minute in range(48)]
    return {"id": range(48), "bloc": [100, 200, 328] * 16, "retrieved": retrieved, "text": texts}


def test_codes_are_asked_about_and_only_readers_of_a_changed_column_go(db, rows):
    def contrast(by):
        return wordstab.contrast("c", by=by, words="bank", jobs=1, db=db)

    def stored():
        return {row["contrast"] for row in rows("from contrast_summary")}

    wordstab.ingest_corpus("c", planted(), db=db)
    wordstab.ingest_subset("part", "c", where="id >= 46", db=db)
    with pytest.raises(InputError, match=r"codes or quantities.*--column-type bloc=category"):
        contrast("bloc")
    wordstab.ingest_metadata("c", column_type="bloc=category", db=db)
    found = contrast("bloc")
    assert len(found.groups) == 3 and found.rows[0]["q_value"] < 0.01

    wordstab.ingest_metadata("c", {"bloc": [100, 200, 328], "wing": list("lrl")}, db=db)
    assert set(column(db, "wing", "part")) == {"l", "r"}
    contrast("wing")
    wordstab.ingest_corpus("c", planted(), db=db)  # which changes nothing
    assert stored() == {"c-bloc-bank", "c-wing-bank"}
    wordstab.ingest_metadata("c", {"bloc": [100, 200, 328], "wing": list("lrr")}, db=db)
    assert stored() == {"c-bloc-bank"}


def test_text_that_is_now_mended_does_not_replace_a_stored_corpus(db):
    texts = [f"{text} [Applause]" for text in TEXTS]
    wordstab.ingest_corpus("c", texts=texts, as_is=True, db=db)
    with pytest.raises(ConflictError, match=r"--as-is.*--replace"):
        wordstab.ingest_corpus("c", texts=texts, db=db)


@pytest.mark.parametrize(("before", "end"), [("My speeches\n\n", "\n"), ("", "\t\n"), ("", "\n\n")])
def test_rs_short_header_among_titles_and_empty_rows(read_small, before, end):
    text = r_table(pd.DataFrame({"party": PARTIES, "year": range(4), "text": TEXTS}), "\t").decode()
    found = read_small("a.tsv", before + text.replace("\n", end))
    assert [each["party"] for each in found.metadata] == PARTIES


def test_scans_and_recordings_are_skipped_but_a_pdf_stops_the_command(tmp_path):
    noise = random.Random(0).randbytes(4000)
    files = {"a.txt": b"A boat.", "b.tif": b"II*\0" + noise, "c.mp3": b"ID3\4\0" + noise}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert wordstab.preview_corpus(tmp_path).documents == 1
    (tmp_path / "d.pdf").write_bytes(b"%PDF-1.4")
    with pytest.raises(InputError, match=r"d\.pdf.*--skip-unreadable"):
        wordstab.preview_corpus(tmp_path)
