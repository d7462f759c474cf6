import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest

import wordstab
from wordstab.db import Database
from wordstab.publish.charts.interface import Data
from wordstab.publish.charts.registry import CHARTS


def labels(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_plot_draws_what_the_site_shows(study, site, tmp_path):
    with closing(sqlite3.connect(site / "wordstab.db")) as connection:
        stored = {row[:2]: row[2] for row in connection.execute("select * from site_charts")}
    for chart, subject in [("frequency", "open"), ("ranking", "tongues")]:
        path = wordstab.plot(chart, subject, output=tmp_path / "chart.svg", db=study.db)
        assert path.read_text(encoding="utf-8").endswith(stored[chart, subject])
    assert study.odd_name in labels(stored["pairs", study.odd_name])


def test_the_histograms_bars_are_the_words_shares(study):
    with Database(study.db).read() as session:
        scores = [row["stability"] for row in session.select("stabilities", ensemble="open", k=25)]
        (axes,) = CHARTS["histogram"].draw(Data(session.select, {"ensemble": "open"}, 25)).axes
    assert axes.get_xlabel() == "Stability (25 nearest neighbours)"
    assert sum(bar.get_height() for bar in axes.patches) == pytest.approx(1)
    for bar in axes.patches:
        inside = [abs(min(score, 0.99) + 1e-6 - bar.get_center()[0]) < 0.025 for score in scores]
        assert bar.get_height() == pytest.approx(sum(inside) / len(scores))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_format(study, run, tmp_path, name, start):
    result = run("plot", "pairs", study.odd_name, "-o", tmp_path / name, "--db", study.db)
    assert (result.exit_code, result.stderr) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["histgram", "open"], "Did you mean 'histogram'"),
        (["overlap", "open"], "plot overlap ENSEMBLE_A ENSEMBLE_B"),
        (["histogram", "both"], "no ensemble 'both'"),
        (["histogram", "open", "-o", "a.jpg"], ".svg, .png or .pdf"),
        (["histogram", "open", "--k", "7"], "at --k 7"),
        (["weights", "secret"], "wordstab analyze words"),
        (["pair-weights", "tongues"], "wordstab analyze pairs"),
    ],
)
def test_plot_names_the_remedy(study, run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run("plot", *arguments, "--db", study.db)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr
