"""`contrast`, `timeline` and `uses` as a user calls them, on speeches with planted differences."""

import json
import re

import pytest
from scipy.stats import false_discovery_control

import wordstab
from wordstab.errors import ConflictError, InputError

pytestmark = pytest.mark.usefixtures("spoken")


def rows(db, query):
    return wordstab.query(query, db=db).to_pylist()


def flagged(result):
    return [row["word"] for row in result.rows if (row["q_value"] or 1) < 0.05]


def test_a_contrast_finds_the_planted_word_and_shows_each_sides_company(db):
    result = wordstab.contrast("speeches", by="party", cluster="speaker", name="parties", db=db)
    first = result.rows[0]
    assert first["word"] == "partisan"
    assert not {"steady", "sudden", "gradual"} & {*flagged(result)}
    assert 0.5 < first["change_low"] < first["change"] < first["change_high"]
    assert {word[:2] for word in first["context_a"]} == {"t1"}
    assert {word[:2] for word in first["context_b"]} == {"t2"}
    assert len(result.sentences) == 6
    for each in result.sentences:
        assert each["as_written"] == "Partisan"
        assert each["metadata"]["party"] == each["side"]
    counted = wordstab.uses("speeches", "partisan", by="party", db=db).groups
    assert [first["frequency_a"], first["frequency_b"]] == [each["uses"] for each in counted]


@pytest.mark.slow
def test_two_corpora_are_groups_and_jobs_change_no_number(db):
    for era in ("old", "new"):
        wordstab.ingest_subset(era, "speeches", where=f"era = '{era}'", db=db)
    one, two = (wordstab.contrast("old", "new", name=f"j{n}", jobs=n, db=db) for n in (1, 2))
    assert flagged(one)[:2] == ["sudden", "gradual"]
    figures = [
        [(row["word"], row["change"], row["q_value"]) for row in it.rows] for it in (one, two)
    ]
    assert figures[0] == figures[1]
    assert {(it["corpus"], it["metadata"]["era"]) for it in one.sentences} == {
        ("old", "old"),
        ("new", "new"),
    }


def test_among_several_periods_one_stands_apart(db):
    asked = {"by": "year", "breaks": "1930,1945,1960", "words": "sudden,steady", "jobs": 1}
    result = wordstab.contrast("speeches", **asked, db=db)
    assert [group["documents"] for group in result.groups] == [60, 30, 30, 120]
    assert flagged(result) == ["sudden"]
    assert result.rows[0]["apart"] == "1960–2019"


def test_a_trend_goes_when_its_cause_is_held_fixed(db):
    asked = {"by": "year", "words": "sudden,gradual", "jobs": 1, "db": db}
    ignoring = wordstab.contrast("speeches", **asked)
    assert set(flagged(ignoring)) == {"sudden", "gradual"}
    assert any("--within era" in warning for warning in ignoring.warnings)
    assert flagged(wordstab.contrast("speeches", within="era", **asked)) == ["gradual"]


def test_listed_words_are_corrected_alone_and_say_what_could_be_detected(run, db):
    asked = ("contrast", "speeches", "--by", "party", "--jobs", "1", "--words")
    printed = run(*asked, "Steady,sudden,partisan,absent")
    assert "Not in 'speeches': 'absent'" in printed.stderr
    assert re.search(r"p +q +detectable", printed.stdout)
    found = json.loads(run(*asked, "Steady,sudden,partisan,absent", "--json").stdout)["rows"]
    corrected = false_discovery_control([row["p_value"] for row in found])
    assert [row["q_value"] for row in found] == pytest.approx(corrected)
    assert all(0 < row["detectable_change"] < 0.5 for row in found)


def test_a_timeline_dates_a_break_and_gives_a_drift_no_date(run, db):
    found = {row["word"]: row for row in rows(db, "from timelines where q_value < 0.05")}
    assert "steady" not in found
    sudden, gradual = found["sudden"], found["gradual"]
    assert (sudden["shape"], sudden["onset"]) == ("break", 1960)
    assert sudden["onset_high"] - sudden["onset_low"] <= 4
    assert (gradual["shape"], gradual["onset"]) == ("drift", None)
    points = rows(db, "from timeline_points where word = 'sudden' order by period")
    assert sum(point["uses"] for point in points) == sudden["frequency"]
    assert [round(points[end]["position"]) for end in (0, -1)] == [0, 1]
    assert "break in 1960" in run("timeline", "speeches", "--by", "year", "--name", "years").stdout


def test_dates_work_as_numbers_do(db):
    result = wordstab.timeline("speeches", by="day", step="20y", words="sudden", jobs=1, db=db)
    assert str(result.rows[0]["onset_date"]) == "1960-01-01"
    assert [period["documents"] for period in result.periods] == [40] * 6


def test_documents_without_a_value_are_counted(db):
    result = wordstab.contrast("speeches", by="house", words="steady", jobs=1, db=db)
    assert (result.documents, result.documents_left_out) == (235, 5)
    assert "Left out 5 documents with no house." in result.warnings


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "prty"}, "Did you mean 'party'"),
        ({"by": "country"}, "only one group"),
        ({"by": "first"}, "cannot detect anything: first 'yes' has just one document"),
        ({"by": "party", "cluster": "party"}, "cannot detect anything"),
        ({"by": "party", "cluster": "house"}, "cannot detect anything: 3 clusters"),
        ({"by": "party", "within": "speaker"}, "cannot detect anything: documents with the same"),
        ({"by": "party", "groups": "left,middle"}, "No document has party 'middle'"),
        ({"by": "party", "breaks": "1"}, "needs numbers or dates"),
        ({"by": "year", "breaks": "2500"}, "leaves a period with no documents"),
        ({"by": "party", "min_count": 10**6}, "lower --min-count"),
        ({"by": "party", "min_count": 1}, "`min_count` is 1"),
        ({"by": "party", "encoder": "any"}, "--words"),
        ({}, "either --by COLUMN, or a second corpus"),
    ],
)
def test_a_question_without_an_answer_is_refused_and_stores_nothing(db, asked, message):
    before = rows(db, "from analyses order by all")
    with pytest.raises(InputError, match=message):
        wordstab.contrast("speeches", **asked, db=db)
    assert rows(db, "from analyses order by all") == before


def test_a_name_is_not_taken_over_unasked(db):
    asked = {"by": "era", "words": "sudden", "name": "parties", "jobs": 1, "db": db}
    with pytest.raises(ConflictError, match="--by 'party' there, 'era' here"):
        wordstab.contrast("speeches", **asked)
    wordstab.contrast("speeches", **asked, replace=True)
    assert rows(db, "select covariate, word from contrasts") == [
        {"covariate": "era", "word": "sudden"}
    ]


def test_results_are_charted_exported_merged_and_removed(db, tmp_path):
    for names, shown in (
        (("contrast", "parties"), "partisan"),
        (("timeline", "years", "Sudden"), "a break in 1960"),
    ):
        assert shown in wordstab.plot(*names, output=tmp_path / "c.svg", db=db).read_text()
    wordstab.export_parquet(tmp_path / "out", db=db)
    assert (tmp_path / "out/timeline_points.parquet").exists()
    wordstab.merge(db, db=tmp_path / "other.duckdb")
    for view in ("contrasts", "contrast_sentences", "timeline_points"):
        query = f"from {view} order by all"
        assert rows(tmp_path / "other.duckdb", query) == rows(db, query) != []
    wordstab.remove("parties", db=db)
    assert not rows(db, "from contrasts")
    assert rows(db, "from timelines")


def test_both_are_steps_of_a_study(run, db, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        '[[analyses]]\nkind = "contrast"\ncorpus = "speeches"\nby = "era"\nwords = ["sudden"]\n'
        '[[analyses]]\nkind = "timeline"\ncorpus = "speeches"\nby = "year"\nname = "years"\n'
    )
    planned = run("run", study, "--dry-run").stdout
    assert (planned.count("to do"), planned.count("already done")) == (1, 1)
    assert run("run", study, "--jobs", "1").exit_code == 0
    assert rows(db, "from contrasts where covariate = 'era' and q_value < 0.05")


def test_uses_are_those_of_a_plain_search(run, db, spoken_original):
    expected = 0
    for line in spoken_original.with_name("speeches.csv").read_text().splitlines()[1:]:
        text, _, party, *_ = line.split(",")
        for words in (sentence.lower().split() for sentence in text.split(".")):
            if party == "left" and "steady" in words:
                expected += "t0w1" in words[: words.index("steady") + 4]
    found = wordstab.uses(
        "speeches", "Steady", near="t0w1", window=3, where="party = 'left'", db=db
    )
    assert found.uses == len(found.rows) == expected > 0
    printed = run("uses", "speeches", "steady", "--by", "year", "--step", "60").stdout
    assert re.findall(r"(?m)^year (\S+):", printed) == ["1900–1919", "1920–1979", "1980–2019"]
    assert "Did you mean 'steady'" in run("uses", "speeches", "stedy").stderr


@pytest.mark.slow
def test_compare_orders_by_change_and_corrects_listed_words_alone(run, db):
    for era in ("old", "new"):
        wordstab.ingest_subset(era, "speeches", where=f"era = '{era}'", db=db)
        wordstab.train(era, name=era, dim=16, subsample=0, runs=2, vary="bootstrap", db=db)
    asked = ("compare", "old", "new", "--jobs", "1")
    printed = run(*asked, "--words", "sudden,steady,partisan")
    assert re.search(r"p +q +changed +overlap", printed.stdout)
    result = wordstab.compare("old", "new", words="sudden,steady,partisan", db=db)
    corrected = false_discovery_control([row["p_value"] for row in result.rows])
    assert [row["listed_q_value"] for row in result.listed] == pytest.approx(corrected)
    assert all(row["detectable_fall"] is None for row in result.listed)
    assert rows(db, "select word from comparisons order by change desc")[0]["word"] == "sudden"
    wordstab.contrast("old", "new", db=db)
    sizes = "select word, change, change_low, q_value from {} where q_value is not null order by 1"
    assert rows(db, sizes.format("(from comparisons where k = 10)")) == rows(
        db, sizes.format("(from contrasts where contrast = 'old-new')")
    )


def test_auto_epochs_follow_the_size_of_the_text(run, db):
    epochs = [wordstab.Settings(epochs="auto").fitted_to(n).epochs for n in (1e3, 25e4, 1e6, 1e8)]
    assert epochs == [93, 32, 20, 5]
    wordstab.ingest_subset("few", "speeches", where="year < 1903", db=db)
    asked = ("train", "few", "--dim", "8", "--runs", "1", "--epochs")
    assert "few-dim8-epochsauto" in run(*asked, "auto").stdout
    assert run(*asked, "93", "--name", "few-dim8-epochsauto").exit_code == 0
    assert "--epochs is 'many'; give a whole number or 'auto'" in run(*asked, "many").stderr
