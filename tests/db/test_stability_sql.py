"""The SQL against plain Python sets."""

from collections import defaultdict
from itertools import combinations, product
from statistics import mean, pvariance

import numpy as np
import pytest
from scipy import stats

import wordstab
from wordstab.db import Database
from wordstab.db.ensembles import join_study
from wordstab.db.pairs import measure_pairs
from wordstab.db.records import Recipe, RunFacts
from wordstab.db.runs import EnsembleWriter, NewRun, SearchedSpace
from wordstab.options.depths import Depths

DEPTH = 8
KS = (1, 3, 8)
SIZES = {"one": 1, "two": 2, "three": 3, "six": 6}


def store(db, name, runs, ks, depth):
    """Each run is a dictionary from a word to its ranked neighbours."""
    with Database(db).write() as session:
        writer = EnsembleWriter(
            Recipe(name, None, None, {}, {}, None, False), Depths(tuple(ks), depth), None, []
        )
        for number, lists in enumerate(runs, 1):
            words = list(lists)
            rows = np.array([[words.index(each) for each in lists[word]] for word in words], "i4")
            ones = np.ones(rows.shape, "f4")
            found = SearchedSpace(words, 2, ones[:, 0].copy(), rows, ones, 0)
            run = NewRun(number, f"vectors/{number}", None, found, RunFacts())
            writer.add(session, [run], is_last=number == len(runs))
        join_study(session, "all", [name])


def random_run(random):
    words = [f"w{number}" for number in range(18) if random.random() < 0.93]
    return {
        word: random.permutation([each for each in words if each != word])[:DEPTH].tolist()
        for word in words
    }


@pytest.fixture(scope="module", params=[1, 2])
def case(request, tmp_path_factory):
    random = np.random.default_rng(request.param)
    db = tmp_path_factory.mktemp("sql") / "test.duckdb"
    ensembles = {name: [random_run(random) for _ in range(size)] for name, size in SIZES.items()}
    for name, runs in ensembles.items():
        store(db, name, runs, KS, DEPTH)
    measure_pairs(Database(db))
    return ensembles, lambda sql, *values: wordstab.query(sql, values, db=db).to_pylist()


def shared_words(runs):
    return set.intersection(*(set(run) for run in runs))


def overlap(pairs, word, k):
    return mean(len(set(a[word][:k]) & set(b[word][:k])) / k for a, b in pairs)


def within(runs, word, k):
    return overlap(combinations(runs, 2), word, k) if len(runs) > 1 else None


def jackknife(runs, words, k):
    """The variance of the mean stability of these words."""
    rests = [runs[:i] + runs[i + 1 :] for i in range(len(runs))]
    return (len(runs) - 1) * pvariance(mean(within(it, w, k) for w in words) for it in rests)


def errors(runs, k):
    """As docs/methods.md has them."""
    n, words = len(runs), shared_words(runs)
    if n < 3:
        return dict.fromkeys(words)
    own = {word: jackknife(runs, [word], k) for word in words}
    shares = {word: (within(runs, word, k) * k * (n - 1) + 2) / (k * (n - 1) + 4) for word in words}
    shape = {word: share * (1 - share) for word, share in shares.items()}
    scale = sum(own.values()) / sum(shape.values())
    correction = (1.8 / n + 2 / (n * (n - 1))) / (1.8 / n + 4 / (n * (n - 2)))
    return {
        word: (correction * ((n - 1) * own[word] + 25 * scale * shape[word]) / (n + 24)) ** 0.5
        for word in words
    }


def test_stabilities_and_errors(case):
    ensembles, query = case
    found = {(row["ensemble"], row["word"], row["k"]): row for row in query("from stabilities")}
    assert found.keys() == {
        (name, word, k)
        for name, runs in ensembles.items()
        if len(runs) > 1
        for word in shared_words(runs)
        for k in KS
    }
    expected = {(name, k): errors(runs, k) for name, runs in ensembles.items() for k in KS}
    for (name, word, k), row in found.items():
        assert row["stability"] == pytest.approx(within(ensembles[name], word, k))
        assert row["std_error"] == pytest.approx(expected[name, k][word], abs=1e-12)


@pytest.mark.parametrize("name", ["three", "six"])
def test_the_mean_has_a_jackknife_interval(case, name):
    ensembles, query = case
    runs = ensembles[name]
    [row] = query("from ensemble_stability where ensemble = ? and k = 8", name)
    assert row["std_error"] == pytest.approx(jackknife(runs, shared_words(runs), 8) ** 0.5)
    reach = stats.t.ppf(0.975, len(runs) - 1) * row["std_error"]
    assert row["stability_high"] - row["mean_stability"] == pytest.approx(reach, rel=2e-3)


def test_any_other_k(case):
    ensembles, query = case
    runs = ensembles["six"]
    found = {row["word"]: row["stability"] for row in query("from stabilities_at('six', 5)")}
    assert found == pytest.approx({word: within(runs, word, 5) for word in shared_words(runs)})
    with pytest.raises(wordstab.InputError, match="stores 8 neighbours"):
        query("from stabilities_at('six', 9)")
    with pytest.raises(wordstab.InputError, match="no ensemble seven"):
        query("from stabilities_at('seven', 5)")


def test_consensus_neighbors(case):
    ensembles, query = case
    runs, ranks = ensembles["six"], defaultdict(list)
    for run, word in product(runs, shared_words(runs)):
        for rank, neighbor in enumerate(run[word][:3], 1):
            ranks[word, neighbor].append(rank)
    rows = query("from consensus_neighbors where ensemble = 'six' and k = 3")
    assert {(row["word"], row["neighbor"]) for row in rows} == ranks.keys()
    for row in rows:
        expected = ranks[row["word"], row["neighbor"]]
        assert (row["support"], row["mean_rank"]) == pytest.approx(
            (len(expected) / 6, mean(expected))
        )


def test_stability_between_ensembles_with_floors(case):
    ensembles, query = case
    rows = query("from ensemble_pairs where ensemble_a != ensemble_b")
    assert len(rows) == 4 * 3 * len(KS)
    for row in rows:
        a, b, k = ensembles[row["ensemble_a"]], ensembles[row["ensemble_b"]], row["k"]
        words = shared_words(a + b)
        assert row["words"] == len(words)
        assert row["mean_stability"] == pytest.approx(
            mean(overlap(product(a, b), w, k) for w in words)
        )
        floor = mean(within(a, word, k) for word in words) if len(a) > 1 else None
        assert row["floor_a"] == pytest.approx(floor)


@pytest.mark.parametrize("other", ["one", "three", "six"])
def test_word_by_word_between_any_two(case, other):
    ensembles, query = case
    a, b = ensembles["six"], ensembles[other]
    pairs = list(combinations(a, 2) if a is b else product(a, b))
    rows = query("from stability_between('six', ?, 4)", other)
    expected = {word: overlap(pairs, word, 4) for word in shared_words(a + b)}
    assert {row["word"]: row["stability"] for row in rows} == pytest.approx(expected)


def test_histogram_puts_edges_in_the_upper_band(case):
    ensembles, query = case
    runs, expected = ensembles["two"], defaultdict(int)
    for word in shared_words(runs):
        expected[min(round(within(runs, word, 8) * 8) * 20 // 8, 19)] += 1
    rows = query("from stability_histogram where ensemble = 'two' and k = 8")
    assert {round(row["min_stability"] * 20): row["words"] for row in rows} == expected


def test_burdicks_example_gives_four_in_ten(db):
    table_3_1 = [
        "metropolitan national egyptian rhode society debut folk "
        "reinstallation chairwoman philadelphia",
        "ballet metropolitan bard chicago national state exhibitions society whitney rhode",
        "national ballet metropolitan institute glimmerglass egyptian "
        "intensive jazz state exhibitions",
    ]
    lists = [line.split() for line in table_3_1]
    runs = [dict.fromkeys(["international", *words], words) for words in lists]
    store(db, "nyt", runs, [10], 10)
    report = wordstab.word("nyt", "international", db=db)
    assert report.stability == pytest.approx(0.4)
    assert {row["neighbor"] for row in report.neighbors if row["runs"] == 3} == {
        "metropolitan",
        "national",
    }
