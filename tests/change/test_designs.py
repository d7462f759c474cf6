"""What a question chooses when no flag names its design, and the measures that any design takes."""

from random import Random

import numpy as np
import pandas as pd
import pytest

import wordstab
from wordstab.errors import InputError

from made_up_text import topic_documents

AUTHORS, BOOKS = 24, 480
TURNS = {"north": 1920, "south": 1945}


def books():
    """Each author has a pet topic, and her own sense of "quirk". "climate" turns for all in 1930.

    The West hardly uses it before then, and the East hardly after. "tide" turns region by region.
    """
    random = Random(0)
    for number, sentences in enumerate(topic_documents(documents=BOOKS, sentences=24)):
        author, year = number % AUTHORS, 1900 + number // 8
        bloc, region = ("east", "west")[author % 2], ("north", "south")[author // 2 % 2]
        pet = Random(author).randrange(8)
        planted = {"quirk": pet, "tide": 2 + (year >= TURNS[region]), "loyal": author % 2}
        if random.random() < (0.9 if (bloc == "west") == (year >= 1930) else 0.15):
            planted["climate"] = 4 + (year >= 1930)
        sentences += [it for it in sentences if it.startswith(f"t{pet}")] * 2
        for place, sentence in enumerate(sentences):
            words = sentence.split()
            for word, topic in planted.items():
                if words[0].startswith(f"t{topic}"):
                    words.insert(2, word)
            is_plain = len(words) == len(sentence.split())
            if is_plain and random.random() < (0.4 if bloc == "west" else 0.1):
                words.insert(1, random.choice(["Paris", "sea level", "sea", "seas"]))
            sentences[place] = " ".join(words) + "."
        about = {"author": f"a{author}", "shelf": f"s{random.randrange(10)}", "title": f"b{number}"}
        yield {"text": "\n\n".join(sentences), "bloc": bloc, "region": region, "year": year} | about


@pytest.fixture(scope="module")
def shelved(tmp_path_factory):
    """One database for all these tests, which only add to it."""
    db = tmp_path_factory.mktemp("books") / "test.duckdb"
    wordstab.ingest_corpus(
        "books", texts=pd.DataFrame(books()), text_column="text", as_is=True, db=db
    )
    return db


def contrast(db, **asked):
    return wordstab.contrast("books", **{"by": "bloc"} | asked, jobs=1, db=db)


def flagged(result):
    return {row["word"] for row in result.rows if (row["q_value"] or 1) < 0.05}


def test_the_cluster_and_the_time_are_found_and_none_undoes_each(shelved):
    words = ["climate", "quirk", "loyal"]
    safe = contrast(shelved, words=words)
    assert (safe.cluster_column, safe.within_columns, flagged(safe)) == (
        "author",
        ["year"],
        {"loyal"},
    )
    assert ["--within none" in safe.choices[0], "--cluster none" in safe.choices[1]] == [True, True]
    assert "--" not in safe.design
    assert "quirk" in flagged(contrast(shelved, words=words, cluster="none"))
    assert "climate" in flagged(contrast(shelved, words=words, within="none"))


def test_periods_hold_no_time_fixed_and_a_condition_chooses_the_documents(shelved):
    result = contrast(shelved, by="year", breaks=[1930], words="tide", where="region = 'south'")
    assert (result.within_columns, result.documents, result.warnings) == ([], BOOKS // 2, [])


def test_a_safe_design_that_can_detect_nothing_gives_no_list(shelved):
    with pytest.raises(InputError, match=r"cannot detect anything: 4 clusters.*--cluster none"):
        contrast(shelved, where="author in ('a0', 'a1', 'a2', 'a3')")
    with pytest.raises(InputError, match="most documents have one of their own"):
        contrast(shelved, by="title")


def test_a_new_column_makes_a_chosen_design_be_chosen_again(db, tmp_path):
    rows = pd.DataFrame(books()).iloc[::3]
    wordstab.ingest_corpus(
        "books", texts=rows.drop(columns="author"), text_column="text", as_is=True, db=db
    )
    assert contrast(db, words="quirk").cluster_column is None
    rows[["title", "author"]].to_csv(tmp_path / "authors.csv", index=False)
    wordstab.ingest_metadata("books", tmp_path / "authors.csv", db=db)
    assert contrast(db, words="quirk").cluster_column == "author"


def articles(house_style):
    """Sixteen papers of five authors each. Each author has pet words, and each paper may have."""
    random = np.random.default_rng(0)
    for paper in range(16):
        of_paper = random.normal(size=300) * house_style
        for author in range(5):
            taste = np.exp(of_paper + random.normal(size=300) * 0.6)
            for _ in range(6):
                words = random.choice(300, 400, p=taste / taste.sum())
                about = {"author": f"a{paper}-{author}", "paper": f"p{paper}"}
                yield {"text": " ".join(f"w{it}" for it in words), "bloc": "ab"[paper % 2]} | about


@pytest.mark.parametrize(("house_style", "witness"), [(0.4, "paper"), (0, "author")])
def test_authors_who_resemble_their_colleagues_are_one_witness(db, house_style, witness):
    texts = pd.DataFrame(articles(house_style))
    wordstab.ingest_corpus("books", texts=texts, text_column="text", as_is=True, db=db)
    safe = contrast(db, measure="frequency")
    assert (safe.cluster_column, flagged(safe)) == (witness, set())
    if house_style:
        assert len(flagged(contrast(db, measure="frequency", cluster="author"))) > 10


def test_frequency_finds_what_one_bloc_says_more_often_and_marks_a_name(shelved):
    result = contrast(shelved, measure="frequency", within="none")
    assert {"paris", "sea", "seas", "level"} <= flagged(result)
    assert not {"quirk", "tide"} & flagged(result)
    [row] = wordstab.query("from frequency_contrasts where word = 'paris'", db=shelved).to_pylist()
    east, west = (
        it["per_million"] for it in wordstab.uses("books", "paris", by="bloc", db=shelved).groups
    )
    assert row["log_ratio"] == pytest.approx(np.log2(west / east), abs=1e-3)
    assert (
        1 < row["log_ratio_low"] < row["log_ratio"] < row["log_ratio_high"]
        and row["mark"] == "name"
    )


def test_phrases_and_wildcards_count_as_a_plain_search_does(shelved):
    text = " ".join(book["text"] for book in books())
    expected = {
        "sea level": text.count("sea level"),
        "sea*": text.count(" sea"),
        "sea without sea level": text.count("sea ") - text.count("sea level"),
    }
    for measure in ("context", "frequency"):
        result = contrast(shelved, words=list(expected), measure=measure, within="none")
        assert {row["word"]: row["frequency"] for row in result.rows} == expected
    for term, count in expected.items():
        assert wordstab.uses("books", term, top=1, db=shelved).uses == count
    assert (
        wordstab.uses("books", "Sea Level", top=1, db=shelved).rows[0]["as_written"] == "sea level"
    )


def test_each_group_has_a_path_on_one_scale_and_the_first_to_move_is_named(shelved, tmp_path):
    result = wordstab.timeline(
        "books", by="year", per="region", words="tide", name="tides", db=shelved
    )
    north, south = result.groups
    assert [(it["side"], it["onset"]) for it in (north, south)] == list(TURNS.items())
    assert 0 < north["lead_low"] <= north["lead"] == 25 <= north["lead_high"]
    said = "north moved first. The lead of north on south, in years, is 25 (95% interval"
    assert said in " ".join(map(str, result.blocks()))
    between = {it["side"]: it["estimate"] for it in result.group_points if it["period"] == 1920}
    assert between["north"] > between["south"] + result.rows[0]["change"] / 2
    assert (
        "south"
        in wordstab.plot(
            "timeline", "tides", "tide", output=tmp_path / "a.svg", db=shelved
        ).read_text()
    )


def test_a_date_has_enough_uses_on_each_side_and_spans_the_gap_between_texts(shelved):
    asked = {"by": "year", "where": "year not between 1925 and 1934", "jobs": 1, "db": shelved}
    rows = wordstab.timeline("books", min_count=100, **asked).rows
    assert min(min(row["frequency_before"], row["frequency_after"]) for row in rows) >= 100
    climate = next(row for row in rows if row["word"] == "climate")
    assert climate["onset_low"] <= 1924 and climate["onset_high"] >= 1935


def test_axes_similarities_and_associations_take_a_design(shelved):
    poles, asked = ("t0w0,t0w1,t0w2", "t1w*"), {"by": "bloc", "jobs": 1, "db": shelved}
    result = wordstab.axis("books", *poles, words="loyal,tide,climate", name="sides", **asked)
    stored = wordstab.query("from axis_scores where difference_low > 0.1", db=shelved).to_pylist()
    assert [(row["word"], row["side"], row["difference"] > 0) for row in stored] == [
        ("loyal", "bloc west", True)
    ]
    east, west = (row["score"] for row in result.rows if row["word"] == "loyal")
    assert west - east == pytest.approx(stored[0]["difference"], abs=1e-4)
    assert wordstab.similarity("books", "loyal", "t0w1", **asked).rows[1]["difference_high"] < 0
    effect = wordstab.association("books", "loyal", "tide", *poles[::-1], **asked).rows[1]
    assert (
        effect["difference_low"] < west - east < effect["difference_high"]
        and effect["q_value"] < 0.05
    )
    moved = wordstab.similarity("books", "climate", "t5w1", **asked | {"by": "year", "step": 10})
    [turn] = [row for row in moved.rows if row["difference"]]
    assert turn["difference"] > 0 and turn["onset_low"] <= 1930 <= turn["onset_high"]


def test_plot_prints_what_it_draws_and_a_report_has_every_listed_word(shelved, tmp_path, run):
    words = [f"t{topic}w1" for topic in range(5)]
    wordstab.timeline("books", by="year", words=words, name="five", jobs=1, db=shelved)
    printed = run("plot", "timeline", "five", "t0w1", "t1w1", "--csv", "--db", shelved).stdout
    points = wordstab.query(
        "from timeline_points where timeline = 'five' and word < 't2'", db=shelved
    )
    assert len(printed.splitlines()) == 1 + points.num_rows
    wordstab.report("five", output=tmp_path / "report.md", top=2, db=shelved)
    written = (tmp_path / "report.md").read_text()
    assert all(f"(five, {word})" in written for word in words) and "window was 6 words" in written


def test_a_side_that_only_talks_more_of_a_topic_shifts_no_word(db):
    texts = []
    for number, sentences in enumerate(topic_documents(documents=120, sentences=30)):
        extra = [it for it in sentences if it.startswith("t0")] * 4 * (number % 2)
        texts.append("\n\n".join(sentences + [" ".join(it.split()[::-1]) for it in extra]))
    about = {"side": ["ab"[number % 2] for number in range(120)]}
    wordstab.ingest_corpus(
        "talk", texts=pd.DataFrame({"text": texts} | about), text_column="text", as_is=True, db=db
    )
    assert wordstab.axis("talk", "t0w0,t0w1", "t1w0,t1w1", by="side", jobs=1, db=db).differing <= 2


def test_a_formula_is_no_finding_where_all_other_words_shift(db):
    texts, fixed = [], ["applause", "t0w0 t0w1 amen t0w2 t0w3"]
    for number, sentences in enumerate(topic_documents(documents=120, sentences=30)):
        oaths = [
            "t1w0 t1w1 oath t1w2" if number % 40 > 1 else sentences[0].replace(" ", " oath ", 1)
        ]
        styled = [it.replace(" ", " verily ") if number % 2 else it for it in sentences]
        texts.append("\n\n".join(styled + fixed + oaths))
    about = {"side": ["ab"[number % 2] for number in range(120)]}
    wordstab.ingest_corpus(
        "rites", texts=pd.DataFrame({"text": texts} | about), text_column="text", as_is=True, db=db
    )
    found = wordstab.contrast("rites", by="side", words="applause,amen,oath", jobs=1, db=db)
    assert found.shared_change > 0.005
    p_values = {row["word"]: row["p_value"] for row in found.rows}
    assert p_values["applause"] is p_values["amen"] is None and p_values["oath"] > 0.05
