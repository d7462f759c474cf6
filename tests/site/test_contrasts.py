"""The pages of contrasts and timelines, on text with planted changes."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import wordstab
from wordstab.publish.skeleton.plugins.wordstab_wording import without_remedy

from visiting import crawl, csv_rows, page, served, texts

WORDS = "//*[@id='words']//tbody//th/a"


@pytest.fixture
def parties(historian):
    """The address of the contrast by party, which has an awkward name."""
    return page(historian, "/contrasts").xpath("//tbody//a/@href")[0]


def topics(html, path):
    """For each element, the topics of the made-up words in it."""
    return [
        {w[:2] for w in text.split() if w[0] == "t" and w[1].isdigit()}
        for text in texts(html, path)
    ]


@pytest.mark.slow
def test_a_site_without_an_ensemble_works_throughout(historian):
    visited = " ".join(crawl(historian, each_kind=1))
    for part in ("/contrast?", "/timeline?", "/word?word=", "order=", "word-path.csv"):
        assert part in visited
    html = page(historian, "/")
    assert texts(html, "//nav/a") == ["Contrasts", "Timelines", "Data", "Guide"]
    assert "mouse" in texts(html, "//*[@class='findings']//a") and not html.xpath("//code")


def test_a_words_timeline_shows_the_planted_onset_its_contexts_and_sentences(historian):
    html = page(historian, "/timeline", timeline="years")
    assert texts(html, WORDS)[0] == "mouse"
    assert texts(html, "//td[@class='when']")[0].startswith("1890")
    html = page(historian, html.xpath(f"{WORDS}/@href")[0])
    side = "//*[@id='timelines']//*[@class='side']"
    assert [each.rsplit(maxsplit=2)[0] for each in texts(html, f"{side}/h3")] == [
        "Before 1890",
        "From 1890 on",
    ]
    assert topics(html, f"{side}/p") == topics(html, side) == [{"t1"}, {"t2"}]
    assert set(texts(html, f"{side}//mark")) == {"mouse"}
    points = [
        tuple(map(float, it.split(","))) for it in html.xpath("//polyline/@points")[0].split()
    ]
    onset = float(html.xpath("//path[@class='onset']/@d")[0].split()[0][1:])
    # Down is positive in SVG.
    assert min(y for x, y in points if x < onset) > max(y for x, y in points if x > onset) + 30
    assert "onset in 1890-07-01" in texts(html, "//*[@class='also']")[0]


def test_a_contrast_lists_content_words_first_with_each_groups_contexts(historian, parties):
    html = page(historian, parties)
    assert not html.xpath("//b | //main//i") and html.xpath("//figure[@id='contrast']//svg")
    assert "party" in texts(html, "//*[@id='design']")[0]
    rows = csv_rows(historian, html.xpath("//*[@id='words']/*[@class='sources']/a[2]/@href")[0])
    words = [row["word"] for row in rows]
    assert words[:30] == texts(html, WORDS) and words[0] == "$x$" and len(words) > 100
    flagged = [row for row in rows if float(row["q_value"]) < 0.05]
    assert flagged == rows[: len(flagged)] and "the" in words[: len(flagged)]
    assert [row["is_content"] for row in flagged] == sorted(r["is_content"] for r in flagged)[::-1]
    html = page(historian, html.xpath(f"{WORDS}/@href")[0])
    assert html.xpath("//section/@id")[0] == "contrasts"
    sides = "//*[@id='contrasts']//*[@class='side']"
    found = dict(zip(texts(html, f"{sides}/h3/bdi"), topics(html, sides), strict=True))
    assert found == {"Party a": {"t3"}, "Party <i>b</i>": {"t4"}}


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/search?q=Mouse", 200, "A word in the corpus speeches mouse English"),
        ("/search?q=muose", 200, "Did you mean mouse"),
        ("/word?corpus=speeches&word=t0w0", 200, "no more than chance explains"),
        ("/word?timeline=days&word=zeppelin", 200, "too rare to test , with 3 uses"),
        ("/word?contrast=quarters&word=mouse", 200, "stands furthest from the rest"),
        ("/word?corpus=speeches&word=muose", 404, "Did you mean mouse"),
        ("/word?corpus=gone&word=mouse", 404, "no corpus “gone”"),
        ("/word?timeline=gone&word=mouse", 404, "no timeline “gone”"),
        (
            "/timeline?timeline=years&q=zeppelin",
            200,
            "40 times, in several documents. “ zeppelin ” occurs 3",
        ),
        ("/timeline?timeline=years&q=muose&order=x", 200, "Did you mean mouse"),
        ("/timeline?timeline=days", 200, "Too few uses to test"),
        ("/contrast?contrast=quarters&q=the", 200, "only the words that its author listed"),
        ("/contrast?contrast=years", 404, "no contrast “years”"),
    ],
)
def test_pages_say_what_they_have_or_why_not(historian, path, status, message):
    html = page(historian, path, status)
    assert message in " ".join(" ".join(html.xpath("//main//text()")).split())


def test_a_cited_change_has_its_design_interval_and_caveat(speeches, historian):
    sql = "from timelines where timeline = 'years' and word = 'mouse'"
    (row,) = wordstab.query(sql, db=speeches).to_pylist()
    html = page(historian, "/word", corpus="speeches", word="mouse")
    cited = texts(html, "//*[@class='citation']")[0]
    assert (
        "{change:.2f} (95% interval {change_low:.2f} to {change_high:.2f})".format(**row) in cited
    )
    assert all(part in cited for part in ("80 documents", "onset in 1890", "topic and style"))
    opened = page(historian, html.xpath("//*[@class='citation']/a/@href")[0])
    assert texts(opened, "//details[@open]/p") == [cited]


@pytest.mark.parametrize(
    ("warning", "shown"),
    [
        ("It may be one of year; add --within year:10 to hold it fixed.", "It may be one of year."),
        ("Noise alone. For claims, train with --vary bootstrap.", "Noise alone."),
        ("Too few uses, at --min-count 20: 'a'.", "Too few uses, with 20 needed: 'a'."),
        ("None has the same year:40.", "None has the same year in steps of 40."),
    ],
)
def test_a_warning_loses_only_its_advice_to_the_author(warning, shown):
    assert without_remedy(warning) == shown


@pytest.mark.slow
def test_sentences_and_metadata_leave_only_when_asked(
    speeches, historian, publish_quickly, tmp_path
):
    (sentence,) = wordstab.query("select min(sentence) from timeline_sentences", db=speeches)[0]
    quoted = csv_rows(historian, "/wordstab/timeline_sentences.csv")
    assert all(row["document"] and not row["metadata"] for row in quoted) and quoted
    plain = publish_quickly(tmp_path / "plain", db=speeches)
    assert sentence.as_py().encode() not in (plain / "wordstab.db").read_bytes()
    with served(plain) as client:
        html = page(client, "/search", q="mouse")
        assert html.xpath("//polyline") and not html.xpath("//blockquote")
        assert "published without the texts’ sentences" in texts(html, "//main")[0]
    full = publish_quickly(tmp_path / "full", examples=True, documents=True, db=speeches)
    with served(full) as client:
        assert "· year 18" in texts(page(client, "/search", q="mouse"), "//blockquote")[0]


def test_parquet_has_sentences_only_when_asked(speeches, run, tmp_path):
    for flags, expected in [
        ([], set()),
        (["--examples"], {"contrast_sentences", "timeline_sentences"}),
        (["--relation", "timeline_sentences"], {"timeline_sentences"}),
    ]:
        assert run("export", tmp_path / "out", *flags, "--db", speeches).exit_code == 0
        assert {path.stem for path in (tmp_path / "out").glob("*_sentences.*")} == expected


@pytest.mark.slow
def test_a_contrast_is_published_with_the_ensembles_of_its_corpora(
    speeches, publish_quickly, db, tmp_path
):
    shutil.copy(speeches, db)
    shutil.copytree(f"{speeches}.files", f"{db}.files")
    for name, where in {"early": "year < 1890", "late": "year >= 1890"}.items():
        wordstab.ingest_subset(name, "speeches", where=where, db=db)
    wordstab.contrast("early", "late", name="halves", jobs=1, db=db)
    for name, study in {"speeches": "whole", "early": "parts", "late": "parts"}.items():
        wordstab.train(name, name=name, study=study, runs=2, dim=8, epochs=1, jobs=1, db=db)

    def published(**choice):
        folder = publish_quickly(tmp_path / "site", examples=True, db=db, **choice)
        names = "select contrast from contrast_sides union select timeline from timeline_points"
        with closing(sqlite3.connect(folder / "wordstab.db")) as connection:
            return {name for (name,) in connection.execute(names)}

    assert published(ensemble="late") == set()
    assert "halves" not in published(ensemble=["speeches", "late"])
    with served(tmp_path / "site") as client:
        html = page(client, "/word", ensemble="late", word="mouse")
        assert "years, which covers the larger corpus" in texts(html, "//*[@id='timelines']")[0]
    assert published(study="parts") == {"halves"}
    with served(tmp_path / "site") as client:
        html = page(client, "/word", ensemble="late", word="mouse")
        assert topics(html, "//*[@class='side']") == [{"t1"}, {"t2"}]
        assert not html.xpath("//*[@id='timelines']")
