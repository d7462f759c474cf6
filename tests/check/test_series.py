"""Stored checks are records of releases."""

import json

import pytest

import wordstab
from wordstab.db import Database
from wordstab.db.overlay import only_ensembles
from wordstab.publish.charts.interface import Data
from wordstab.publish.charts.registry import CHARTS


@pytest.fixture
def reports(run, write_table, points, random):
    """Of two stored checks against an ensemble, of which the second fails."""
    assert run("ingest", "vectors", "live", write_table("a", points)).exit_code == 0
    found = []
    for release, vectors in (("v2", points.round(1)), ("v3", random.permutation(points))):
        file = write_table("b", vectors, shelf=["x", "y"] * 200)
        flags = ["--slice-by", "shelf", "--series", "shop", "--release", release, "--json"]
        found.append(json.loads(run("check", "live", file, "--min-overlap", 0.5, *flags).stdout))
        file.unlink()
    return found


def test_the_views_and_the_chart_outlive_the_vectors(reports, run, rows, db, tmp_path):
    assert run("remove", "live").exit_code == 0
    stored = rows("from checks order by check_number")
    assert [(row["release"], row["failures"]) for row in stored] == [
        ("v2", []), ("v3", ["overlap", "slice_overlap"])
    ]  # fmt: skip
    for row, report in zip(stored, reports, strict=True):
        assert json.loads(row["result"]) == report
        assert all(row[name] == report[name] for name in row.keys() & report.keys())
    measures = rows("from check_measures order by check_number, slice nulls first")
    for row, measure in zip(measures, reports[0]["measures"] + reports[1]["measures"], strict=True):
        assert all(row[name] == measure[name] for name in row.keys() & measure.keys())
    with Database(db).read() as session:
        [axes] = CHARTS["releases"].draw(Data(session.select, {"series": "shop"})).axes
        with only_ensembles(session, []):
            assert session.select("checks") == []
    heights = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert heights["Passed"] + heights["Failed"] == [each["mean_overlap"] for each in reports]
    assert heights["Worst slice"][0] == min(m["mean_overlap"] for m in reports[0]["measures"][1:])
    assert run("plot", "releases", "shop", "-o", tmp_path / "chart.svg").exit_code == 0


def test_a_series_is_listed_merged_and_removed(reports, run, rows, db, tmp_path):
    assert wordstab.list_contents(db=db)[-1]["checks"] == 2
    (other := tmp_path / "other").mkdir()
    for _ in range(2):
        wordstab.merge(db, db=other / "test.duckdb")
    assert wordstab.query("from checks", db=other / "test.duckdb").num_rows == 2
    assert "series: shop" in run("remove", "shop").stdout
    assert rows("from check_measures") == []


def test_a_release_needs_a_series(run):
    assert "--series" in run("check", "a", "b", "--min-overlap", 0, "--release", "v2").stderr
