import json
import shutil
from itertools import combinations, product

import numpy as np
import pytest

import wordstab
from wordstab.arrays import EncodedCorpus, Parses
from wordstab.compute.comparing import control, splits
from wordstab.compute.comparing.overlaps import Tally
from wordstab.options.settings import Settings

from made_up_text import write_corpus

SETTINGS = {"vary": "seed", "epochs": 5, "dim": 16, "subsample": 0, "jobs": 1}


@pytest.fixture(scope="module")
def periods_original(tmp_path_factory):
    """Two corpora of one language, except that t0w1 and t1w1 swap places in the later one."""
    folder = tmp_path_factory.mktemp("periods")
    db = folder / "test.duckdb"
    write_corpus(folder / "early", seed=1)
    for file in write_corpus(folder / "late", seed=2).iterdir():
        swap = {"t0w1": "t1w1", "t1w1": "t0w1"}
        lines = [line.split() for line in file.read_text().splitlines()]
        file.write_text("\n".join(" ".join(swap.get(w, w) for w in line) for line in lines))
    for name in ("early", "late"):
        wordstab.ingest_corpus(name, folder / name, format="sentences", db=db)
        wordstab.train(name, name=name, runs=3, db=db, **SETTINGS)
    wordstab.compare("early", "late", splits=6, jobs=1, db=db)
    return db


@pytest.fixture
def periods(periods_original, db):
    shutil.copy(periods_original, db)
    shutil.copytree(f"{periods_original}.files", f"{db}.files")
    return db


@pytest.fixture
def trainings(monkeypatch):
    """How many splits each call of the pool was given."""
    counts, running = [], control.running

    def counting(description, tasks, *rest):
        counts.append(len(tasks))
        return running(description, tasks, *rest)

    monkeypatch.setattr(control, "running", counting)
    return counts


def test_swapped_words_are_found_against_random_splits(periods, run):
    result = wordstab.compare("early", "late", splits=6, db=periods)
    assert {row["word"] for row in result.rows[:2]} == {"t0w1", "t1w1"}
    assert (result.noise, result.splits) == ("splits", 6)
    assert 2 <= result.changed_words <= 4
    assert result.floor == pytest.approx(result.mean_overlap, abs=0.06)
    swapped = next(row for row in result.rows if row["word"] == "t0w1")
    assert swapped["overlap"] == 0
    assert {word[:2] for word in swapped["lost"]} == {"t0"}
    assert {word[:2] for word in swapped["gained"]} == {"t1"}
    assert swapped["frequency_a"] == wordstab.word("early", "t0w1", db=periods).frequency
    assert "6 random splits" in run("compare", "early", "late", "--splits", 6).stdout


def test_the_control_is_trained_once_for_both_directions_and_more_runs(periods, trainings):
    forward = wordstab.compare("early", "late", splits=6, db=periods)
    backward = wordstab.compare("late", "early", splits=6, k=5, db=periods)
    for column, sign in (("z", 1), ("frequency_z", -1)):
        expected = {row["word"]: row[column] and sign * row[column] for row in forward.rows}
        assert {r["word"]: r[column] for r in backward.rows} == pytest.approx(expected, abs=1e-2)
    wordstab.train("late", name="late", runs=4, db=periods, **SETTINGS)
    assert wordstab.query("from comparisons", db=periods).num_rows == 0
    wordstab.compare("early", "late", splits=7, jobs=1, db=periods)
    assert trainings == [1]


@pytest.mark.slow
def test_an_interrupted_control_resumes_to_the_same_result(periods, trainings, monkeypatch, rows):
    whole = wordstab.compare("early", "late", splits=6, db=periods)
    wordstab.query("delete from store.analyses", write=True, db=periods)
    wordstab.query("delete from store.comparisons", write=True, db=periods)
    as_table = control._split_table

    def interrupted(number, split):
        if number == 5:
            raise KeyboardInterrupt
        return as_table(number, split)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(control, "_split_table", interrupted)
        wordstab.compare("early", "late", splits=6, jobs=1, db=periods)
    assert rows("from comparisons") == []
    assert wordstab.compare("early", "late", splits=6, jobs=1, db=periods).rows == whole.rows
    assert trainings == [6, 2]
    wordstab.remove("late", kind="corpus", cascade=True, db=periods)
    assert rows("from store.control_words join store.analyses using (analysis_id)") == []


def test_two_corpora_are_never_tested_against_their_runs(periods, run):
    report = json.loads(run("compare", "early", "late", "--splits", 0, "--json").stdout)
    assert (report["noise"], report["tested_words"], report["floor"]) == ("none", 0, None)
    assert {row["word"] for row in report["rows"][:2]} == {"t0w1", "t1w1"}
    result = run("compare", "early", "late", "--splits", 6, "--min-count", 10**6)
    assert "could be tested; lower --min-count" in result.stdout


def test_two_settings_on_one_corpus_are_tested_against_their_runs(periods, run):
    wordstab.train("early", name="again", runs=3, seed=2, db=periods, **SETTINGS)
    assert "own runs" in run("compare", "early", "again").stdout
    assert wordstab.compare("early", "again", db=periods).changed_words <= 1


def test_overlaps_match_a_plain_search_of_the_shared_words(imported, clouds, plain_neighbors):
    result = wordstab.compare("old", "new", db=imported)
    assert (result.noise, result.words_a, result.words_b, result.words) == ("runs", 150, 145, 145)
    assert {row["word"] for row in result.rows[:2]} == {"w0", "w1"}
    old, new = ([plain_neighbors(each[:145], 10) for each in clouds[name][1]] for name in clouds)
    for row in result.rows:
        word = int(row["word"][1:])
        a, b = ([set(lists[word]) for lists in side] for side in (old, new))
        pairs = {
            "overlap": product(a, b),
            "stability_a": combinations(a, 2),
            "stability_b": combinations(b, 2),
        }
        for column, each in pairs.items():
            assert row[column] == pytest.approx(np.mean([len(x & y) / 10 for x, y in each]))
        rise = {
            f"w{n}": sum(n in each for each in b) - sum(n in each for each in a) for n in range(145)
        }
        assert set(row["gained"]) == {n for n in rise if rise[n] >= 2}
        assert set(row["lost"]) == {n for n in rise if rise[n] <= -2}


def test_a_rise_of_exactly_half_is_a_gain():
    def tally(having):
        return Tally([np.array([[1 if run < having else 2]]) for run in range(10)], 1, 3)

    changes = tally(2).changes(tally(7))
    assert dict(zip(changes.neighbors, changes.change, strict=True)) == {1: "gained", 2: "lost"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old", "old"], "both sides"),
        (["old", "neww"], "Did you mean 'new'"),
        (["old", "new", "--splits", 2], "--splits is 2"),
        (["old", "new", "--k", 0], "--k is 0"),
        (["old", "new", "--min-count", 0], "--min-count is 0"),
    ],
)
def test_bad_requests_are_refused(imported, run, arguments, message):
    result = run("compare", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def encoded(words, relations, documents):
    """One sentence a document, each token with the relation of its own number."""
    tokens = np.concatenate(documents).astype(np.int32)
    starts = np.cumsum([0, *map(len, documents)])
    parses = Parses(np.zeros_like(tokens), tokens, relations)
    return EncodedCorpus(words, tokens, starts, np.arange(len(starts)), parses)


def test_pooling_keeps_every_document_its_words_and_its_relations():
    a = encoded(["x", "y"], ["of-x", "of-y"], [[0, 1, 1]] * 30)
    b = encoded(["z", "x"], ["of-z", "of-x"], [[0, 1]] * 29 + [[1]])
    both = splits.pooled(a, b)
    assert splits.frequencies(both, "xyz").tolist() == [60, 60, 29]
    names = np.array(both.parses.relation_names)[both.parses.relations]
    assert names.tolist() == [f"of-{both.words[token]}" for token in both.tokens]
    first, second = splits.deal(both, 0.2, seed=1)
    assert sorted([*first, *second]) == list(range(60))
    assert len(splits.documents_of(both, first).tokens) == pytest.approx(0.2 * 149, abs=2)
    assert splits.shared_documents(a, b) == 0
    assert splits.shared_documents(b, both) == 1


def test_a_part_is_resampled_as_the_ensembles_were():
    part = EncodedCorpus(["x"], np.zeros(50, np.int32), np.arange(51), np.arange(0, 51, 10))
    drawn = splits.draw_sentences(part, Settings(vary="bootstrap"), 1).reshape(5, 10)
    assert (drawn % 10 == np.arange(10)).all()
    assert len(np.unique(drawn)) < 50
    for asked, given in ((20, 20), (60, 50)):
        sample = splits.draw_sentences(part, Settings(vary="sample", sample_size=asked), 1)
        assert len(set(sample)) == given


def test_one_comparison_is_kept_for_a_pair_in_either_order(imported):
    wordstab.compare("old", "new", db=imported)
    chosen = wordstab.compare("new", "old", words="W1, w77, absent", db=imported)
    assert [row["word"] for row in chosen.rows] == ["w1", "w77"] and chosen.words == 145
    stored = wordstab.query("select distinct ensemble_a from comparisons", db=imported)
    assert stored.to_pylist() == [{"ensemble_a": "new"}]
