import shutil
from itertools import combinations, product

import numpy as np
import pytest

import wordstab
from wordstab.arrays import EncodedCorpus
from wordstab.compute.comparing.overlaps import Tally
from wordstab.compute.texts import pooled
from wordstab.compute.texts.copies import without_copies
from wordstab.compute.texts.division import into_groups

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
    wordstab.compare("early", "late", jobs=1, db=db)
    return db


@pytest.fixture
def periods(periods_original, db):
    shutil.copy(periods_original, db)
    shutil.copytree(f"{periods_original}.files", f"{db}.files")
    return db


def test_swapped_words_are_found_by_shuffling_documents(periods, run):
    result = wordstab.compare("early", "late", db=periods)
    assert {row["word"] for row in result.rows[:2]} == {"t0w1", "t1w1"}
    assert (result.noise, result.splits, result.floor) == ("documents", None, None)
    # The other words of those two topics now have a stranger in their contexts.
    flagged = [row["word"] for row in result.rows[: result.changed_words]]
    assert len(flagged) >= 2 and sum(word[:2] not in ("t0", "t1") for word in flagged) <= 2
    swapped = next(row for row in result.rows if row["word"] == "t0w1")
    assert swapped["overlap"] == 0
    assert {word[:2] for word in swapped["lost"]} == {"t0"}
    assert {word[:2] for word in swapped["gained"]} == {"t1"}
    assert swapped["frequency_a"] == wordstab.word("early", "t0w1", db=periods).frequency
    printed = run("compare", "early", "late").stdout
    assert "by shuffling whole documents" in printed and "expected" not in printed


def test_the_evidence_is_that_of_a_contrast_which_is_not_stored(periods, rows):
    assert rows("from contrast_summary") == []
    compared = wordstab.compare("early", "late", min_count=40, jobs=1, db=periods)
    contrasted = wordstab.contrast("early", "late", min_count=40, jobs=1, db=periods)
    assert 0 < compared.tested_words < compared.words
    for column in ("z", "p_value", "q_value"):
        found = {row["word"]: row[column] for row in compared.rows if row["z"] is not None}
        assert found == pytest.approx({row["word"]: row[column] for row in contrasted.rows})


def test_random_halves_of_one_text_do_not_differ(periods):
    for half in (0, 1):
        wordstab.ingest_subset(f"half{half}", "early", where=f"document % 2 = {half}", db=periods)
        wordstab.train(f"half{half}", name=f"half{half}", runs=2, db=periods, **SETTINGS)
    result = wordstab.compare("half0", "half1", jobs=1, db=periods)
    assert result.tested_words > 20 and result.changed_words == 0


def test_two_corpora_with_too_little_text_are_compared_without_a_test(periods, run, tmp_path):
    result = run("compare", "early", "late", "--min-count", 10**6)
    assert "could be tested; lower --min-count" in result.stdout
    one = write_corpus(tmp_path / "one", documents=1, sentences=600)
    wordstab.ingest_corpus("one", one, format="sentences", db=periods)
    wordstab.train("one", name="one", runs=2, db=periods, **SETTINGS)
    result = run("compare", "early", "one")
    assert result.exit_code == 0 and "just one document" in result.stderr
    assert "Nothing was tested" in result.stdout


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
        (["old", "new", "--k", 0], "--k holds 0"),
        (["old", "new", "--min-count", 0], "--min-count is 0"),
    ],
)
def test_bad_requests_are_refused(imported, run, arguments, message):
    result = run("compare", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def encoded(words, documents):
    """One sentence a document."""
    starts = np.cumsum([0, *map(len, documents)])
    tokens = np.concatenate(documents).astype(np.int32)
    return EncodedCorpus(words, tokens, starts, np.arange(len(starts)))


def test_pooling_keeps_every_document_and_its_words():
    a = encoded(["x", "y"], [[0, 1, 1]] * 30)
    b = encoded(["z", "x"], [[0, 1]] * 29 + [[1]])
    both = pooled.joined(a, b)
    assert (both.words, np.bincount(both.tokens).tolist()) == (["x", "y", "z"], [60, 60, 29])
    documents = np.split(both.tokens, both.sentence_starts[both.document_starts[1:-1]])
    assert [each.tolist() for each in documents] == [[0, 1, 1]] * 30 + [[2, 0]] * 29 + [[0]]


LONG = [[number] * 10 for number in range(9)]


@pytest.mark.parametrize(
    ("a", "b", "left_out"),
    [
        ([*LONG[:4], [0], [0], [0]], [*LONG[:2], [0]], [0, 1, 4]),
        (LONG[:4], LONG[3:], [3, 4]),
        ([LONG[0], [0], [1]], [*LONG[1:3], [0], [1]], []),
        ([*LONG[:2], LONG[0]], [LONG[0], LONG[0], *LONG[2:]], []),
    ],
    ids=["a part", "an overlap", "short texts", "a formula"],
)
def test_shared_documents_are_left_out_but_not_what_is_alike_by_chance(a, b, left_out):
    sides = into_groups(np.repeat([0, 1], [len(a), len(b)]), ["a", "b"])
    kept, notes = without_copies(encoded(list("abcdefghi"), a + b), sides)
    assert np.flatnonzero(kept.levels < 0).tolist() == left_out
    assert len(notes) == bool(left_out)


def test_one_comparison_is_kept_for_a_pair_in_either_order(imported):
    wordstab.compare("old", "new", db=imported)
    chosen = wordstab.compare("new", "old", words="W1, w77, absent", db=imported)
    assert [row["word"] for row in chosen.rows] == ["w1", "w77"] and chosen.words == 145
    assert all(row["detectable_fall"] > 0 for row in chosen.listed)
    stored = wordstab.query("select distinct ensemble_a from comparisons", db=imported)
    assert stored.to_pylist() == [{"ensemble_a": "new"}]
