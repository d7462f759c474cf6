"""Axes, differences between ensembles, and how all three kinds of claim are stored."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy import stats

import wordstab
from wordstab.compute.texts.axes import estimates
from wordstab.compute.texts.axes.association import largest_effect

from made_up_text import write_corpus
from release_fixture import RELEASES, unpacked

NEGATIVE, POSITIVE, LISTED = [10, 11, 12], [13, 14], [*range(10), 20, 21]


def named(numbers):
    return [f"w{number}" for number in numbers]


def plain_scores(runs, words, negative=NEGATIVE, positive=POSITIVE):
    def cosine(a, b):
        return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))

    return np.array(
        [
            [
                np.mean([cosine(run[w], run[p]) for p in positive])
                - np.mean([cosine(run[w], run[n]) for n in negative])
                for w in words
            ]
            for run in runs
        ]
    )


def column(rows, name, ensemble, words=LISTED):
    values = {row["word"]: row[name] for row in rows if row["ensemble"] == ensemble}
    return pytest.approx([values[word] for word in named(words)], abs=1e-5)


def labels(result):
    return [row["caveat"] for row in result.caveats]


def axis(db, ensemble="old", words=LISTED, **options):
    words = words and named(words)
    return wordstab.axis(ensemble, named(NEGATIVE), named(POSITIVE), words=words, db=db, **options)


def test_an_axis_follows_its_definition(imported, clouds):
    result, runs = axis(imported), clouds["old"][1]
    scores = plain_scores(runs, LISTED)
    mean = scores.mean(axis=0)
    low, high = stats.t.interval(0.95, 3, mean, stats.sem(scores))
    for name, values in {"score": mean, "low": low, "high": high}.items():
        assert list(values) == column(result.rows, name, "old")
    [summary] = result.ensembles
    assert summary["std_error"] == pytest.approx(stats.sem(scores.mean(axis=1)), abs=1e-6)
    pairs = np.corrcoef(scores)[np.triu_indices(4, 1)]
    assert summary["consistency"] == pytest.approx(pairs.mean(), abs=1e-5)
    without = plain_scores(runs, LISTED, negative=[10, 12]).mean(axis=0)
    assert result.poles[1] == {
        "ensemble": "old",
        "word": "w11",
        "pole": "negative",
        "correlation_without": pytest.approx(np.corrcoef(mean, without)[0, 1], abs=1e-5),
        "mean_shift": pytest.approx((without - mean).mean(), abs=1e-5),
    }


def test_a_pole_word_that_drives_the_axis_is_named(db, write_vectors):
    random = np.random.default_rng(0)
    words = random.normal(size=(30, 3)) * [0.1, 1, 0.1] + [0, 0, 1]
    poles = [[1, 0, 0], [1, 0, 0.1], [-1, 0, 0], [-1, 0, 0.1], [0, 1, 0]]
    names = [*named(range(30)), "he", "him", "she", "her", "odd"]
    wordstab.ingest_vectors("one", write_vectors("one.vec", names, [*words, *poles]), db=db)
    result = wordstab.axis("one", "he,him", "she,her,odd", words=names[:30], db=db)
    assert labels(result) == ["one run", "driven by one word"]
    assert "'odd'" in result.caveats[1]["sentence"]
    assert "odd" in {row["flipped_by"] for row in result.rows}
    assert {(row["std_error"], row["low"]) for row in result.rows} == {(None, None)}


def test_the_ends_are_the_words_that_hold_in_all_runs(imported, clouds, rows):
    others = [w for w in range(150) if w not in NEGATIVE + POSITIVE]
    scores = plain_scores(clouds["old"][1], others)
    ends = [*np.argsort(scores.max(axis=0))[:4], *np.argsort(-scores.min(axis=0))[:4]]
    result = axis(imported, words=None, top=4)
    assert {row["word"] for row in result.rows} == {f"w{others[place]}" for place in ends}
    assert len(rows("from axis_scores")) == len(others)


def test_every_list_of_words_leaves_out_a_stopword(trained, tmp_path, run, rows):
    text = write_corpus(tmp_path / "text")
    wordstab.ingest_corpus("de", text, format="sentences", language="deu", db=trained)
    for name, seed in (("a", 1), ("b", 2)):
        wordstab.train("de", name=name, seed=seed, runs=2, dim=8, subsample=0, jobs=1, db=trained)
    ends = wordstab.axis("a", ["t0w0", "t0w1"], ["t1w0", "t1w1"], name="ends", db=trained)

    def listed():
        compared = run("compare", "a", "b", "--top", 40).stdout
        return [
            {row["word"] for row in rows("from extreme_words where ensemble = 'a'")},
            set(re.findall(r"(?m)^t\dw\d+", compared)),
            {row["word"] for row in rows("from axis_scores where axis = 'ends'")},
        ]

    stopwords = {*(min(each) for each in listed()), ends.rows[0]["word"]}
    (tmp_path / "stopwords.txt").write_text("\n".join(stopwords))
    wordstab.ingest_lexicon(
        tmp_path / "stopwords.txt", format="stopwords", language="deu", db=trained
    )
    assert not rows("from axes"), "the stored axis still has those words"
    wordstab.axis("a", ["t0w0", "t0w1"], ["t1w0", "t1w1"], name="ends", db=trained)
    assert all(each and each.isdisjoint(stopwords) for each in listed())
    asked = min(stopwords)
    assert f"\n{asked} " in run("compare", "a", "b", "--words", asked).stdout


def test_the_ends_have_content_words_alone(trained, tmp_path):
    (tmp_path / "tags.csv").write_text(
        "word,pos\n"
        + "".join(f"t{t}w{w},{'NOUN' if w % 2 else 'DET'}\n" for t in range(8) for w in range(15))
    )
    text = write_corpus(tmp_path / "text")
    reading = {"format": "sentences", "name_pattern": "{year}", "language": "deu"}
    wordstab.ingest_corpus("topics", text, replace=True, db=trained, **reading)
    wordstab.ingest_lexicon(tmp_path / "tags.csv", language="deu", db=trained)
    for all_words, parities in ((False, {1}), (True, {0, 1})):
        result = wordstab.axis("topics", "t0w0,t0w1", "t1w0,t1w1", all_words=all_words, db=trained)
        assert {int(row["word"][3:]) % 2 for row in result.rows} == parities


def test_occupations_explain_half_the_share_of_women(real_data, run, rows):
    folder = real_data / "change" / "occupations"
    run("ingest", "vectors", "news", folder / "googlenews.vec")
    census = folder / "census-2015.csv"
    run("axis", "news", folder / "men.txt", folder / "women.txt", "--words", census)
    [fit] = rows(
        "select corr(score, share_of_women) as r from axis_scores join read_csv(?) using (word)",
        str(census),
    )
    assert (round(fit["r"] ** 2, 2), fit["r"] > 0) == (0.49, True)


def test_two_words_are_told_apart_by_a_paired_test(imported, clouds, run):
    scores, result = plain_scores(clouds["old"][1], LISTED), axis(imported)
    first, second = np.triu_indices(len(LISTED), 1)
    test = stats.ttest_rel(scores[:, second], scores[:, first])
    assert [row["p_value"] for row in result.pairs] == pytest.approx(test.pvalue, abs=1e-4)
    alike = next(row for row in result.pairs if row["q_value"] > 0.05)
    printed = run("axis", "old", "w10,w11,w12", "w13,w14", "--words", ",".join(named(LISTED)))
    assert f"Not told apart: {alike['word']} and {alike['other']}" in printed.stdout


def test_imported_vectors_differ_without_their_common_shift_and_get_no_test(imported, clouds):
    result = axis(imported, words=[*LISTED, 149], against="new")
    old, new = (plain_scores(clouds[name][1], range(145)) for name in ("old", "new"))
    shifts = [np.median(each - old.mean(axis=0), axis=1).mean() for each in (old, new)]
    expected = (new.mean(axis=0) - shifts[1] - old.mean(axis=0) + shifts[0])[LISTED]
    assert list(expected) == column(result.rows, "difference", "new")
    assert {(row["p_value"], row["difference_low"]) for row in result.rows} == {(None, None)}
    assert result.missing == ["w149"]
    assert {"not tested", "words left out"} <= set(labels(result))


def test_a_difference_between_models_of_one_text_is_welchs_test(trained):
    wordstab.train("topics", name="wide", runs=3, dim=24, epochs=5, jobs=1, db=trained)
    sets = "t0w0,t0w9,t2w1", "t1w0,t1w14,t3w1", "t0w2", "t1w2"
    both = wordstab.association("topics", *sets, against="wide", db=trained)
    alone = [wordstab.association(name, *sets, db=trained) for name in ("topics", "wide")]
    test = stats.ttest_ind(*(each.effect_size.values for each in alone), equal_var=False)
    assert both.rows[1]["p_value"] == pytest.approx(test.pvalue)
    assert "models, not texts" in labels(both)


def test_the_words_that_moved_furthest_are_found(imported):
    """w0 and w1 changed places, so on the axis between their old neighbours they move most."""
    poles = [
        [row["neighbor"] for row in wordstab.word("old", word, db=imported).neighbors[:3]]
        for word in ("w0", "w1")
    ]
    moved = wordstab.axis("old", *poles, against="new", top=1, db=imported)
    assert [row["word"] for row in moved.rows] == ["w1", "w1", "w0", "w0"]


def test_both_sides_of_an_association_use_the_same_words(imported):
    x, y, a, b = (named(each) for each in (range(4), range(4, 8), NEGATIVE, POSITIVE))
    both = wordstab.association("old", [*x, "w149"], y, a, b, against="new", db=imported)
    alone = [wordstab.association(name, x, y, a, b, db=imported) for name in ("old", "new")]
    assert both.effect_size == alone[0].effect_size
    gap = alone[1].effect_size.mean - alone[0].effect_size.mean
    assert both.rows[1]["difference"] == pytest.approx(gap)


@pytest.mark.parametrize(("x", "y"), [(2, 2), (8, 8), (1, 9)])
def test_the_largest_effect_is_that_of_two_sets_that_each_lean_alike(x, y):
    assert largest_effect(x, y) == pytest.approx(1 / np.std([1] * x + [0] * y, ddof=1))


def test_an_effect_sizes_interval_stays_within_what_it_can_be(trained):
    result = wordstab.association("topics", "t0w0,t0w9", "t1w0,t1w14", "t0w2", "t1w2", db=trained)
    assert result.effect_size.run_high == result.rows[0]["high"] == pytest.approx(3**0.5)


@pytest.mark.parametrize("runs", [5, 20])
def test_intervals_cover_a_resampled_mean(runs):
    """Each figure is the mean of 40 documents."""
    random = np.random.default_rng(0)
    means = random.normal(size=(40, 4000))[random.integers(40, size=(runs, 40))].mean(axis=1)
    low, high = estimates.estimate(means, "texts").interval(9)
    assert np.mean(low * high <= 0) == pytest.approx(0.95, abs=0.03)


@pytest.fixture(scope="module")
def periods_original(tmp_path_factory):
    """Resampled ensembles. "small" has a third of the text, and in "moved" t0w3 is t1w3."""
    folder = tmp_path_factory.mktemp("periods")
    path = folder / "test.duckdb"
    for seed, (name, documents) in enumerate({"large": 90, "small": 30, "moved": 30}.items()):
        text = write_corpus(folder / name, seed=seed, documents=documents, sentences=24)
        for file in text.iterdir() if name == "moved" else ():
            swapped = file.read_text().replace("t0w3", "@").replace("t1w3", "t0w3")
            file.write_text(swapped.replace("@", "t1w3"))
        wordstab.ingest_corpus(name, text, format="sentences", db=path)
        training = {
            "epochs": 5,
            "vocabulary": "run",
            "runs": 4,
            "dim": 12,
            "subsample": 0,
            "jobs": 1,
        }
        wordstab.train(name, name=name, db=path, **training)
    wordstab.similarity("large", "t0w0", "t0w1", against="small", jobs=1, db=path)
    return path


@pytest.fixture
def periods(periods_original, db):
    shutil.copy(periods_original, db)
    shutil.copytree(f"{periods_original}.files", f"{db}.files")
    return db


def test_a_series_finds_a_planted_shift_in_the_texts_whatever_their_sizes(periods, run, rows):
    poles = ["t0w0,t0w1,t0w2", "t1w0,t1w1,t1w2"]
    series = ["--against", "small", "--against", "moved", "--name", "topics"]
    printed = run("axis", "large", *poles, "--words", "t0w3,t0w4,t1w3,t1w4,t2w3", *series)
    assert "shuffling whole documents" in printed.stdout
    found = rows(
        "select ensemble, word, difference > 0 as up from axis_scores "
        "where q_value < 0.01 and abs(difference) > 0.3"
    )
    assert {tuple(row.values()) for row in found} == {
        ("moved", "t0w3", True),
        ("moved", "t1w3", False),
    }
    assert rows("select distinct caveats from axis_scores") == [
        {"caveats": ["undertrained", "tested on documents"]}
    ]
    site = wordstab.publish_site(periods.with_name("site"), db=periods).directory
    with closing(sqlite3.connect(site / "wordstab.db")) as connection:
        drawn = {row[0]: row[2] for row in connection.execute("select * from site_charts")}
    for chart in ("axis", "axis-differences", "axis-series", "similarity"):
        assert "tested on documents" in drawn[chart]


def test_a_size_alone_moves_a_cosine_and_is_no_difference_of_texts(periods):
    # So briefly trained, vectors have moved apart by as much as they had text.
    large, small = wordstab.train(["large", "small"], epochs=5, dim=12, runs=4, db=periods)
    first, second = wordstab.similarity(
        large.ensemble, "t0w9", "t5w9", against=small.ensemble, db=periods
    ).rows
    assert abs(first["cosine"] - second["cosine"]) > 0.2
    assert second["difference_low"] < 0 < second["difference_high"] and second["p_value"] > 0.05


def test_a_part_of_a_corpus_is_held_against_the_rest_in_any_question(periods):
    wordstab.ingest_subset("part", "large", where="document <= 30", db=periods)
    wordstab.ingest_subset("rest", "large", where="document > 30", db=periods)
    wordstab.train("part", name="part", epochs=1, dim=12, runs=1, db=periods)
    note = "Left out 30 documents of the larger corpus, which the smaller has too."
    similar = wordstab.similarity("large", "t0w0", "t0w1", against="part", db=periods)
    assert any(note in each["sentence"] for each in similar.caveats)
    whole, rest = (
        wordstab.contrast(other, "part", words="t0w0,t1w0", measure="frequency", db=periods)
        for other in ("large", "rest")
    )
    assert note in whole.warnings and note not in rest.warnings
    assert whole.documents == rest.documents
    ratios = [{row["word"]: row["log_ratio"] for row in it.rows} for it in (whole, rest)]
    assert ratios[0] == pytest.approx(ratios[1])
    wordstab.ingest_subset("twin", "large", where="document <= 30", db=periods)
    with pytest.raises(wordstab.InputError, match="hold the same documents"):
        wordstab.contrast("twin", "part", db=periods)


def test_caveats_follow_from_how_the_runs_were_made(trained):
    wordstab.ingest_subset("few", "topics", where="year < 1865", db=trained)
    wordstab.train("few", name="few", vary="bootstrap", runs=2, dim=8, jobs=1, db=trained)
    wordstab.train("topics", name="seeds", vary="seed", runs=2, dim=16, epochs=5, db=trained)
    result = wordstab.similarity("seeds", "t0w0", "t0w1", against="few", db=trained)
    assert set(labels(result)) >= {"seeds alone", "resampled in blocks"}
    assert result.rows[1]["caveats"] == list(dict.fromkeys(labels(result)))


def test_results_stand_side_by_side_under_names(imported, run, rows, tmp_path):
    sets = [named(each) for each in (range(4), range(4, 8), NEGATIVE, POSITIVE)]
    results = {
        "axis_scores": [axis(imported), axis(imported, words=[1, 2], against="new")],
        "similarities": [wordstab.similarity("old", "w1", w, db=imported) for w in ("w2", "w3")],
        "associations": [wordstab.association("old", *sets, name="weat", db=imported)],
    }
    axis(imported)
    wordstab.export_parquet(tmp_path / "out", relation=list(results), db=imported)
    for view, answers in results.items():
        stored = pq.read_table(tmp_path / "out" / f"{view}.parquet").to_pylist()
        returned = [row for answer in answers for row in answer.rows]
        assert len(stored) == len(returned)
        assert all(any(row.items() <= it.items() for it in stored) for row in returned)
    listed = [row["name"] for row in json.loads(run("list", "--json").stdout)]
    assert sorted(listed[2:]) == sorted(it.name for each in results.values() for it in each)
    assert "association  description\nweat" in run("list").stdout
    for kind, name in (("association", "weat"), ("similarity", results["similarities"][0].name)):
        assert run("plot", kind, name, "-o", tmp_path / "a.svg").exit_code == 0
        assert run("remove", name).stdout == f"Removed {kind}: {name}\n"
    assert (len(rows("from similarities")), rows("from associations")) == (1, [])
    assert "Did you mean" in run("remove", "axis", results["axis_scores"][0].name[:-1]).stderr


@pytest.mark.slow
def test_they_are_steps_of_a_study(imported, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        """
        analyses = [
            {kind = "axis", ensemble = "old", negative = "w1,w2", positive = ["w3"], name = "a"},
            {kind = "similarity", ensemble = "old", word = "w1", other = "w2", against = ["new"]},
            {kind = "similarity", ensemble = "old", word = "w1", other = "w3"},
            {kind = "association", ensemble = "new", x = "w1,w2", y = "w3", a = "w4", b = "w5"},
        ]
        """
    )
    for status in ("done now", "already done"):
        assert [step.status for step in wordstab.run_study(study, db=imported)] == [status] * 4


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.slow
def test_they_answer_beside_a_reader_without_storing(trained, tmp_path, is_old):
    db, ensemble = (unpacked(min(RELEASES), tmp_path), "early") if is_old else (trained, "topics")
    hold = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); "
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold + "sys.stdin.read()", db], **pipes) as reader:
        reader.stdout.readline()
        beside = wordstab.similarity(ensemble, "t0w0", "t0w1", db=db)
    with duckdb.connect(db, read_only=True):
        sets = ("t0w0,t0w1", "t1w0", "t0w2", "t1w2")
        assert wordstab.association(ensemble, *sets, db=db).name is None
        with pytest.raises(wordstab.DatabaseLockedError):
            wordstab.association(ensemble, *sets, name="wanted", db=db)
    stored = wordstab.similarity(ensemble, "t0w0", "t0w1", db=db)
    assert (beside.name, replace(beside, name=stored.name)) == (None, stored)
    assert wordstab.query("from similarities", db=db).num_rows == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("axis old w1,w2 w2,w3", "both have 'w2'"),
        ("axis old w1 nothing", "No word of the positive pole"),
        ("axis old w1 w2 --words ,", "No word of --words"),
        ("axis old w1 w2 --against old", "'old' is named twice"),
        ("axis old w1 w2 --against nw", "Did you mean 'new'"),
        ("similarity old w1 w149 --against new", "'w149' is not a word of 'new'"),
    ],
)
def test_a_slip_is_named(imported, run, rows, arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, message in result.stderr, rows("from analyses")) == (2, True, [])
