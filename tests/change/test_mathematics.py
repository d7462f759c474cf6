"""The arrays behind `contrast` and `timeline`, against plain versions and planted effects."""

from dataclasses import astuple, replace
from itertools import permutations

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import false_discovery_control

from wordstab.arrays import EncodedCorpus, Space
from wordstab.compute.texts import pooled
from wordstab.compute.texts.measures.contexts import WindowContexts, whitened
from wordstab.compute.texts.statistics import sizes, verdicts
from wordstab.compute.texts.statistics.cells import Cells, gather, stacked, summed
from wordstab.compute.texts.statistics.layout import Layout, combined, linked
from wordstab.compute.texts.statistics.sampling import chosen_uses, fair_sample
from wordstab.compute.texts.statistics.shuffling import Shuffled, shuffle
from wordstab.compute.texts.statistics.surroundings import Uses
from wordstab.compute.texts.statistics.timing import paths, positions, timings
from wordstab.compute.training import running
from wordstab.values.places import places_of

DIM = 40


def layout_of(question, labels, **design):
    values, levels = np.unique_inverse(np.asarray(labels, float))
    return Layout.of(question, values, levels, **design)


def cells_of(layout, vectors, documents=None, words=None) -> Cells:
    """Of a word that each of these documents uses once, or of several words."""
    documents = np.arange(len(vectors)) if documents is None else documents
    rows = np.asarray(vectors, np.float32).reshape(len(documents), -1)
    cells, *members = gather(layout, 0 * documents if words is None else words, documents)
    return replace(cells, means=summed(rows, *members))


def every(layout, words=1):
    return np.ones((words, layout.contrasts.shape[1]), bool)


def ratios_of(layout, cells, shuffles=99):
    return shuffle(cells, layout, shuffles, every(layout), cells.means.shape[1] == 1).ratios[0]


def timing(cells, layout, allowed):
    return timings(cells, layout, allowed)[0]


def p_of(layout, vectors, shuffles=99):
    ratios = ratios_of(layout, cells_of(layout, vectors), shuffles)
    return np.mean(ratios >= ratios[0] * (1 - 1e-5))


def size_of(layout, cells, measure=sizes.changes, *arguments, shuffles=99):
    chance = sizes.Chance.of(ratios_of(layout, cells, shuffles)[None], 0.05)
    return measure(cells, np.float32(cells.levels), *arguments, chance)[0]


def test_a_context_is_the_weighted_words_around_a_use_in_its_sentence():
    random = np.random.default_rng(0)
    words, tokens = [f"w{n}" for n in range(30)], random.integers(30, size=400).astype(np.int32)
    starts = np.r_[0, np.sort(random.choice(np.arange(1, 400), 30, replace=False)), 400]
    corpus = EncodedCorpus(words, tokens, starts, np.array([0, 31]))
    space = Space(words[:25], random.normal(size=(25, 8)).astype(np.float32))
    counts, white = np.bincount(tokens), whitened(space.vectors)

    def part(place, before, after, damping):
        sentence = np.searchsorted(starts, place, "right")
        total = np.zeros(8)
        for other in range(
            max(place - before, starts[sentence - 1]), min(place + after + 1, starts[sentence])
        ):
            if (word := tokens[other]) < 25 and word != 3:
                total += (
                    white[word]
                    * damping
                    / (damping + counts[word] / 400)
                    / abs(other - place) ** 0.5
                )
        return total / (np.linalg.norm(total) or 1)

    (places,) = places_of(corpus, [3])
    assert places.tolist() == np.flatnonzero(tokens == 3).tolist()
    each = np.array(
        [
            np.r_[part(p, 6, 6, 1e-3), 0.7 * part(p, 2, 0, 0.03), 0.7 * part(p, 0, 2, 0.03)]
            for p in places
        ]
    )
    cells, weights = np.arange(len(places)) % 2, random.random(len(places), np.float32)
    sums = WindowContexts.of(corpus, counts, space).sums(
        Uses.at(corpus, places).in_cells(cells, weights)
    )
    assert sums == pytest.approx(
        np.array([(weights * (cells == n)) @ each for n in (0, 1)]), abs=1e-5
    )


@pytest.mark.parametrize("question", ["groups", "trend", "time"])
@pytest.mark.parametrize("is_inside", [False, True])
def test_the_statistic_is_a_ratio_of_plain_sums(question, is_inside):
    random = np.random.default_rng(1)
    clusters, strata = np.arange(120) // 6, np.arange(120) % 2
    labels = random.integers(3, size=120) if is_inside else clusters % 3
    layout = layout_of(question, labels**2, strata=strata, clusters=clusters)
    assert layout.is_inside == is_inside
    cells = cells_of(layout, random.normal(size=(120, DIM)))

    def centred(values):
        result = np.array(values, float)
        for stratum in set(cells.strata):
            own = cells.strata == stratum
            result[own] -= np.average(result[own], 0, cells.weights[own])
        return result

    columns = {
        "groups": [cells.levels == n for n in range(3)],
        "trend": [cells.levels**2],
        "time": [cells.levels >= n for n in (1, 2)],
    }[question]
    ratios = []
    for column in columns:
        terms = (centred(column) * cells.weights)[:, None] * centred(cells.means)
        sums = np.array([terms[cells.clusters == each].sum(0) for each in range(20)])
        ratios.append((sums.sum(0) ** 2).sum() / (sums**2).sum())
    assert ratios_of(layout, cells, 5)[0] == pytest.approx(max(ratios), rel=1e-4)


def speakers(random):
    clusters = np.arange(160) // 8
    return {"labels": clusters % 2, "clusters": clusters}, random.normal(size=(20, DIM))[clusters]


def genres(random):
    strata = np.arange(160) % 2
    labels = strata ^ (random.random(160) < 0.2)
    return {"labels": labels, "strata": strata}, random.normal(size=(2, DIM))[strata]


def speakers_across_eras(random):
    clusters, strata = np.arange(240) // 6, (np.arange(240) + 3) // 60
    labels = (strata[::6] % 2 ^ (random.random(40) < 0.25))[clusters]
    effects = random.normal(size=(40, DIM))[clusters] + 2 * random.normal(size=(5, DIM))[strata]
    return {"labels": labels, "strata": strata, "clusters": clusters}, effects


def speakers_who_each_turn(random):
    """Each speaker has a manner, a share of late speeches, and a change of his own."""
    clusters = np.arange(240) // 12
    labels = np.arange(240) % 12 >= 2 + clusters // 3
    manners = 2 * random.normal(size=(20, DIM)) + np.arange(20)[:, None] / 5
    turns = random.normal(size=(20, DIM))[clusters] * labels[:, None]
    return {"labels": labels, "clusters": clusters}, manners[clusters] + turns


@pytest.mark.parametrize("make", [speakers, genres, speakers_across_eras, speakers_who_each_turn])
def test_a_design_keeps_its_error_rate_and_finds_an_effect_while_ignoring_it_does_not(make):
    random, found = np.random.default_rng(2), []
    for _ in range(120):
        design, effects = make(random)
        vectors, labels = effects + random.normal(size=effects.shape), design.pop("labels")
        right, naive = layout_of("groups", labels, **design), layout_of("groups", labels)
        cases = (right, vectors), (naive, vectors), (right, vectors + 0.9 * labels[:, None])
        found.append([p_of(*case, 39) <= 0.05 for case in cases])
    errors, naive_errors, power = np.mean(found, axis=0)
    assert errors <= 0.1 and naive_errors > 0.8 and power > 0.8


@pytest.mark.parametrize(
    ("question", "labels", "strata"),
    [
        ("groups", [0, 0, 0, 1, 1, 1], [0] * 6),
        ("groups", [0, 0, 1, 1, 1, 1], [0] * 6),
        ("groups", [0, 0, 1, 1, 2, 2], [0] * 6),
        ("groups", [0, 1, 1, 0, 0, 1], [0, 0, 0, 1, 1, 1]),
        ("trend", [0, 1, 2, 3, 4], [0] * 5),
    ],
)
def test_arrangements_are_the_distinct_outcomes(question, labels, strata):
    labels, strata = np.array(labels), np.array(strata)
    vectors, outcomes = np.random.default_rng(3).normal(size=(len(labels), 3)), set()
    for order in map(list, permutations(range(len(labels)))):
        if (strata[order] == strata).all():
            design = np.eye(3)[labels[order]] if question == "groups" else labels[order, None] - 2
            sums = design.T @ (vectors - vectors.mean(axis=0))
            outcomes.add(round((sums**2).sum(), 9))
    assert layout_of(question, labels, strata=strata).arrangements() == len(outcomes)


@pytest.mark.parametrize(("first", "second"), [(30, 30), (300, 300), (300, 30)])
@pytest.mark.parametrize("cosine", [1, 0.6])
def test_change_is_the_cosine_distance_at_any_frequency_and_its_interval_holds_it(
    first, second, cosine
):
    random, labels = np.random.default_rng(4), np.repeat([0, 1], [first, second])
    means = np.zeros((2, DIM))
    means[:, :2] = 3 * np.array([[1, 0], [cosine, np.sqrt(1 - cosine**2)]])
    layout, found = layout_of("groups", labels), []
    for _ in range(100):
        cells = cells_of(layout, means[labels] + random.normal(size=(len(labels), DIM)))
        found.append(size_of(layout, cells))
    assert np.mean([each.value for each in found]) == pytest.approx(1 - cosine, abs=0.03)
    assert np.mean([each.low <= 1 - cosine <= each.high for each in found]) >= 0.89
    assert all(0 <= each.low <= each.value <= each.high for each in found)


@pytest.mark.parametrize(("measure", "dim"), [(sizes.changes, DIM), (sizes.differences, 1)])
def test_an_interval_leaves_zero_just_when_p_is_small(measure, dim):
    random, clusters, seen = np.random.default_rng(0), np.arange(120) // 4, set()
    layout = layout_of("groups", clusters % 2, clusters=clusters)
    for effect in np.linspace(0, 1.5 / dim**0.25, 60):
        vectors = 1 + effect * (clusters % 2)[:, None] + random.normal(size=(30, dim))[clusters]
        size = size_of(layout, cells_of(layout, vectors), measure)
        seen.add((size.low * size.high > 0, p_of(layout, vectors) <= 0.05))
    assert seen == {(True, True), (False, False)}


def test_a_difference_is_that_of_least_squares_with_strata_and_its_interval_holds_it():
    random, covered = np.random.default_rng(1), []
    for _ in range(150):
        design, effects = genres(random)
        labels, strata = design["labels"], design["strata"]
        values, layout = (
            effects[:, 0] + labels + random.normal(size=160),
            layout_of("groups", labels, strata=strata),
        )
        size = size_of(layout, cells_of(layout, values), sizes.differences)
        fitted = np.linalg.lstsq(np.c_[labels, strata, np.ones(160)], values)[0][0]
        assert size.value == pytest.approx(fitted, abs=1e-4)
        covered.append(size.low <= 1 <= size.high)
    assert 0.9 <= np.mean(covered) < 0.995


def test_a_log_ratio_is_that_of_the_rates_and_its_interval_allows_for_bursts():
    random, labels, covered = np.random.default_rng(2), np.arange(200) % 2, []
    layout = layout_of("groups", labels)
    for _ in range(150):
        counts = random.poisson(random.gamma(0.5, 2, 200) * (1 + 3 * labels)).astype(float)
        size = size_of(layout, cells_of(layout, counts), sizes.log_ratios, counts)
        assert size.value == pytest.approx(
            np.log2(counts[1::2].sum() / counts[::2].sum()), abs=1e-3
        )
        covered.append(size.low <= 2 <= size.high)
    assert np.mean(covered) >= 0.92 and size.high - size.low < 2
    unseen = size_of(layout, cells_of(layout, labels), sizes.log_ratios, labels.astype(float))
    assert 3 < unseen.low < unseen.value == pytest.approx(np.log2(100 / 0.5), abs=1e-3)


def test_a_rare_word_that_a_small_group_lacks_is_no_finding():
    """Each speaker has one early text and many late ones, and only late ones happen to use it."""
    clusters, labels = np.arange(2000) // 20, np.arange(2000) % 20 > 0
    cells = Cells(
        means=np.float32(np.arange(200) % 10 == 1)[:, None] * 5 / 19,
        weights=np.tile(np.float32([1, 19]), 100),
        **dict.fromkeys(("strata", "clusters"), np.arange(200) // 2),
        words=np.zeros(200, int),
        levels=np.arange(200) % 2,
        documents=np.arange(200) // 2 * 20 + np.arange(200) % 2,
        are_rates=True,
    )
    ratios = ratios_of(layout_of("groups", labels, clusters=clusters), cells, 999)
    assert np.mean(ratios >= ratios[0]) > 0.2


def test_stacked_words_give_the_sum_of_their_own_differences_whichever_a_group_prefers():
    labels = np.arange(400) % 2
    layout, rarely = layout_of("groups", labels), np.arange(400) % 8 < 2
    first, second = np.flatnonzero(rarely | (labels == 0)), np.flatnonzero(rarely | (labels == 1))
    values, words = (
        np.r_[5 + 3 * labels[first], labels[second]],
        np.repeat([0, 1], [len(first), len(second)]),
    )
    cells = stacked(
        layout, cells_of(layout, values, np.r_[first, second], words), np.array([1, -1])
    )
    assert size_of(layout, cells, sizes.differences).value == pytest.approx(3 - 1, abs=1e-3)


def test_time_is_held_as_finely_as_a_words_documents_allow():
    years = np.arange(1000) // 10
    layout = layout_of("groups", np.arange(1000) % 2, times=years)
    assert layout.strata_of(np.arange(1000)).tolist() == years.tolist()
    assert np.bincount(layout.strata_of(np.arange(0, 1000, 20))).tolist() == [6] * 8 + [2]
    # However few they are, documents that lie far apart are not compared.
    assert layout.strata_of(np.array([0, 1, 998, 999])).tolist() == [0, 0, 1, 1]


def test_words_that_err_together_make_no_long_list():
    random = np.random.default_rng(3)
    z = random.normal(size=(2000, 192))
    z[:400, random.random(192) < 0.1] += 2
    z[:400, 0] = random.normal(3, 1, 400)
    z[-1, 0] = 9
    p, q = verdicts.judge(z)
    assert (false_discovery_control(p) < 0.05).sum() > 100 > (q < 0.05).sum()
    assert q[-1] < 0.001


def test_change_leaves_out_what_a_stratum_explains():
    random, changes = np.random.default_rng(5), []
    for _ in range(30):
        design, effects = genres(random)
        layout = layout_of("groups", design["labels"], strata=design["strata"])
        cells = cells_of(layout, 1 + effects + random.normal(size=effects.shape))
        changes.append(size_of(layout, cells).value)
    assert np.mean(changes) < 0.01


def test_the_detectable_change_is_found_about_four_times_in_five():
    random, labels = np.random.default_rng(6), np.arange(100) % 2
    layout, base = layout_of("groups", labels), np.eye(DIM)[0] * 3
    cells = cells_of(layout, base + random.normal(size=(100, DIM)))
    angle = np.arccos(1 - size_of(layout, cells, shuffles=2000).detectable)
    means = np.array([base, 3 * (np.cos(angle) * np.eye(DIM)[0] + np.sin(angle) * np.eye(DIM)[1])])
    found = [
        p_of(layout, means[labels] + random.normal(size=(100, DIM))) <= 0.05 for _ in range(150)
    ]
    assert 0.65 <= np.mean(found) <= 0.92


def test_a_break_is_dated_and_a_drift_is_not():
    random, years = np.random.default_rng(7), np.arange(300) // 3
    layout, step, breaks, drifts = layout_of("time", years), np.eye(DIM)[0] * 2.2, [], []
    for onset in random.integers(20, 80, 100):
        noise = random.normal(size=(300, DIM))
        when = timing(
            cells_of(layout, noise + step * (years >= onset)[:, None]), layout, every(layout)
        )
        breaks.append(
            (when.shape == "break", abs(when.onset - onset) <= 1, when.low <= onset <= when.high)
        )
        drifts.append(
            timing(
                cells_of(layout, noise + step * years[:, None] / 100), layout, every(layout)
            ).shape
        )
    assert (np.mean(breaks, axis=0) >= [0.85, 0.7, 0.92]).all()
    assert drifts.count("break") <= 8


def test_a_path_follows_a_change_though_the_speakers_come_and_go_and_invents_none():
    random, clusters = np.random.default_rng(8), np.arange(1200) // 12
    periods = (np.arange(1200) % 3) + (clusters >= 50)
    layout = layout_of("time", periods, clusters=clusters)
    noise = 3 * random.normal(size=(100, DIM))[clusters] + random.normal(size=(1200, DIM))
    for length, expected in ((2, [0, 0, 1, 1]), (0, [0.5] * 4)):
        cells = cells_of(layout, noise + length * np.eye(DIM)[0] * (periods >= 2)[:, None])
        along = positions(cells, np.float32(cells.levels >= 2))
        [found], [margins] = paths(
            replace(cells, means=along[:, None]), cells.levels, np.ones((1, 5))
        )
        assert (np.abs(found[:4] - expected) < 1.5 * margins[:4]).all() and np.isnan(found[4])


def test_pooled_shuffles_give_a_p_finer_than_one_words_own_could():
    ratios = np.random.default_rng(9).chisquare(50, (2000, 192)) / 50
    ratios[0, 0] = 2.5
    p, q = verdicts.judge(verdicts.standardised(ratios))
    assert q[0] < 1e-3 and (q < 0.05).sum() <= 2
    assert np.mean(p < 0.1) == pytest.approx(0.1, abs=0.02)


def test_a_fair_sample_keeps_a_small_part_whole():
    parts = np.repeat([0, 1, 2], [5, 100, 1000])
    chosen = fair_sample(parts, 105, np.random.default_rng(0).random(1105))
    assert np.bincount(parts[chosen]).tolist() == [5, 50, 50]


def test_a_document_gives_fifty_uses_spread_over_it():
    documents = np.repeat([0, 1, 2], [7, 500, 50])
    chosen = chosen_uses(layout_of("groups", [0, 1, 0]), documents)
    assert chosen.tolist() == [*range(7), *range(7, 507, 10), *range(507, 557)]


@pytest.mark.parametrize("question", ["groups", "trend", "time"])
@pytest.mark.parametrize("dim", [1, DIM])
@pytest.mark.parametrize("design", ["documents", "clusters", "inside", "held"])
def test_a_word_gets_the_same_figures_alone_and_among_others(question, dim, design):
    random, each = np.random.default_rng(10), np.arange(400)
    labels = each // (80 if question == "groups" else 10)
    settings = {
        "clusters": {"clusters": each // 7},
        "inside": {"clusters": each % 25},
        "held": {"strata": each % 2, "times": each % 30},
    }
    layout = layout_of(question, labels, **settings.get(design, {}))
    documents = [each[::3], each[90:300], np.sort(random.choice(400, 60, replace=False))]
    vectors = [1 + random.normal(size=(len(it), dim)) + (it[:, None] > 200) for it in documents]

    def figures(*words):
        own = [documents[word] for word in words]
        owners = np.repeat(np.arange(len(own)), list(map(len, own)))
        rows = np.vstack([vectors[word] for word in words])
        cells, allowed = (
            cells_of(layout, rows, np.concatenate(own), owners),
            every(layout, len(own)),
        )
        tests = shuffle(cells, layout, 30, allowed, dim == 1)
        sides = layout.contrasts[cells.levels, tests.clearest[cells.words]]
        chance, uses = sizes.Chance.of(tests.ratios, 0.1), np.float64(cells.means[:, 0] > 1.5)
        found = [
            *sizes.changes(cells, sides, chance),
            *sizes.differences(cells, sides, chance),
            *sizes.log_ratios(cells, sides, uses, chance),
        ]
        found = np.hstack(np.split(np.array(list(map(astuple, found))), 3))
        drawn = replace(cells, means=positions(cells, sides)[:, None])
        path = paths(drawn, cells.documents // 100, np.ones((len(own), 4)))
        dates = timings(cells, layout, allowed) if question == "time" else [None] * len(own)
        return np.c_[tests.ratios, tests.clearest, found, *path], dates

    together, dates = figures(0, 1, 2)
    for word in range(3):
        alone, [date] = figures(word)
        assert alone[0] == pytest.approx(together[word], rel=1e-3, abs=1e-4, nan_ok=True)
        assert date == dates[word]


def test_a_large_corpus_is_trained_on_a_sample_with_the_words_that_it_should_have_five_times(
    monkeypatch,
):
    tokens = np.random.default_rng(11).zipf(1.3, 40_000).clip(max=2000).astype(np.int32)
    words, starts = [f"w{n}" for n in range(2001)], np.arange(0, 40_001, 10)
    corpus, trained = EncodedCorpus(words, tokens, starts, np.array([0, 4000])), []
    monkeypatch.setattr(pooled, "MOST_TOKENS", 4000)
    monkeypatch.setattr(running, "train_space", lambda text, *_: trained.append(text))
    pooled.train_once(corpus, pooled.SETTINGS, 1, lambda _: None)
    [text] = trained
    assert sorted(text.vocabulary) == np.flatnonzero(np.bincount(tokens) >= 50).tolist()
    assert text.counts.min() > 0 and 350 < len(text.sentences) < 470


def test_shuffles_that_repeat_the_true_labels_tie_whatever_their_rounding():
    tests = Shuffled(np.array([[2, 2 - 1e-6, 2 - 1e-6, 1], [2, 1, 1, 1.0]]), np.zeros(2, int))
    assert (tests.p.tolist(), tests.is_tested.tolist()) == ([0.75, 0.25], [True, False])


@pytest.mark.parametrize("documents", [40, 80, 300])
def test_linked_clusters_are_the_components_that_scipy_finds(documents):
    random = np.random.default_rng(documents)
    clusters, strata = (combined(random.integers(70, size=documents)) for _ in range(2))
    shares = coo_array((np.ones(documents), (clusters, strata)))
    _, expected = connected_components(shares @ shares.T)
    assert combined(linked(clusters, strata)).tolist() == expected.tolist()
