from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, rand_score

import wordstab

BASELINE = "first-dim16-subsample0"


def nearest(world, k):
    """By run and word, the indices of its k nearest."""
    return np.argsort(2 * np.eye(len(world.words)) - world.cosines, axis=2)[:, :, :k]


def plain_stabilities(world, k):
    shared = [
        [len(set(a) & set(b)) for a, b in zip(first, second, strict=True)]
        for first, second in combinations(nearest(world, k), 2)
    ]
    return np.sum(shared, axis=0) / (k * len(shared))


def places(world, words):
    return np.array([world.words.index(word) for word in words])


def test_correlations_and_positions_are_those_of_scipy_and_pandas(world, frame):
    data = frame(
        "from stabilities join word_features using (word) "
        "where ensemble = 'planted' and k = 10 and corpus = 'first'"
    ).set_index("word")
    data["log_frequency"] = np.log10(data.frequency)
    data["norms.fragility"] = world.norms.fragility
    data["norm"] = (
        frame("from run_word_features where ensemble = 'planted'").groupby("word").norm.mean()
    )
    found = frame("from feature_correlations where ensemble = 'planted' and k = 10")
    found = found.set_index("feature")
    for feature in ("log_frequency", "senses", "entropy", "norm", "norms.fragility"):
        x, y = data[[feature, "stability"]].dropna().astype(float).to_numpy().T
        line, row = stats.linregress(x, y), found.loc[feature]
        assert row.words == len(x)
        assert (row.pearson, row.slope, row.intercept, row.r2, row.spearman) == pytest.approx(
            (line.rvalue, line.slope, line.intercept, line.rvalue**2, stats.spearmanr(x, y)[0]),
            rel=1e-4,
        )
    constant = found.loc["pos_count"]
    assert constant[["pearson", "spearman", "slope", "intercept"]].isna().all()
    assert frame("from feature_correlations where isnan(spearman) or isnan(slope)").empty

    bands = frame("from stability_by_position where ensemble = 'planted' and k = 10 order by 3")
    expected = data.groupby(np.floor(10 * data.first_position + 1e-9)).stability.mean()
    assert bands.mean_stability.to_numpy() == pytest.approx(expected.to_numpy())


def test_zones_are_the_planted_topics_and_agree_with_scikit_learn(world, db, frame, run):
    report = wordstab.analyze_zones("planted", k=10, top=150, db=db)
    members = frame("from zone_words")
    assert adjusted_rand_score(members.zone, members.word.str[1]) == 1
    assert [row["words"] for row in report.zones] == sorted(members.zone.value_counts())[::-1]

    # More clusters than topics, so that the runs disagree.
    report = wordstab.analyze_zones("planted", k=10, top=150, clusters=25, db=db)
    members = frame("from zone_words")
    chosen = places(world, members.word)
    labels = []
    for cosines in world.cosines:
        values, vectors = np.linalg.eigh(cosines[np.ix_(chosen, chosen)])
        points = vectors * np.sqrt(values.clip(0))
        labels.append(AgglomerativeClustering(25).fit_predict(points))
    pairs = list(combinations(labels, 2))
    assert report.rand == pytest.approx(np.mean([rand_score(*pair) for pair in pairs]))
    assert report.adjusted_rand == pytest.approx(np.mean([adjusted_rand_score(*p) for p in pairs]))
    assert report.adjusted_rand < 1
    largest = np.flatnonzero(members.zone == 1)
    kept = [each[a] == each[b] for each in labels for a, b in combinations(largest, 2)]
    assert report.zones[0]["cohesion"] == pytest.approx(np.mean(kept))

    analysed = places(world, frame("from neighborhood_stability").word)
    stability, lists = plain_stabilities(world, 10), nearest(world, 10)
    assert members.stability.min() == pytest.approx(np.sort(stability[analysed])[-150])
    around = [stability[np.intersect1d(lists[:, word], analysed)].mean() for word in analysed]
    assert report.neighbor_correlation == pytest.approx(
        stats.pearsonr(stability[analysed], around)[0]
    )
    printed = run("analyze", "zones", "planted", "--k", 10, "--top", 150, "--clusters", 25).stdout
    assert f"Rand index of {report.rand:.2f}" in printed


def test_the_matrix_of_k_is_that_of_plain_overlaps(world, db, frame, run):
    report = wordstab.analyze_k("planted", all_words=True, min_count=1, db=db)
    ks = [row["k"] for row in report.ks]
    assert ks == [1, 5, 10, 15, 25, 50, 100]
    stabilities = np.array([plain_stabilities(world, k) for k in ks])
    expected = np.corrcoef(stabilities)
    assert np.array([[row[f"r_{k}"] for k in ks] for row in report.ks]) == pytest.approx(expected)
    assert report.best_k == ks[expected.sum(axis=0).argmax()]
    spearman = frame("from k_correlations order by k_a, k_b").spearman.to_numpy()
    assert spearman == pytest.approx(stats.spearmanr(stabilities.T)[0].ravel())
    bands = frame("from stability_by_k_and_frequency where k = 5")
    assert np.average(bands.mean_stability, weights=bands.words) == pytest.approx(
        stabilities[1].mean()
    )

    result = run("analyze", "k", "second-ppmi-dim8", "--against", BASELINE, "--all-words")
    assert "k stops at 25" in result.stderr
    between = frame(f"from stability_between('second-ppmi-dim8', '{BASELINE}', 15)")
    stored = frame(f"from stability_by_k where against = '{BASELINE}' and k = 15")
    assert stored.mean_stability[0] == pytest.approx(between.stability.mean())
    wordstab.remove(BASELINE, db=db)
    assert set(frame("from stability_by_k").ensemble) == {"planted"}


def test_settings_are_set_beside_their_floor(world, db, frame, run):
    report = wordstab.analyze_settings("grid", db=db)
    assert report.baseline == BASELINE
    changes = [(row["setting"], row["baseline_value"], row["value"]) for row in report.variants]
    assert changes == [("corpus", "first", "second"), ("dim", "16", "8"), ("window", "5", "2")]
    assert len(report.tests) == 3
    for row in report.variants:
        words = frame(f"from stability_between('{BASELINE}', '{row['variant']}', 25)")
        words = words[world.norms.pos[words.word].to_numpy() != "ADP"]
        floor = (words.floor_a + words.floor_b).mean() / 2
        assert (row["mean_stability"], row["floor"]) == pytest.approx(
            (words.stability.mean(), floor)
        )
    for view in ("setting_effects_by_pos", "setting_effects_by_frequency"):
        parts = frame(f"from {view} where variant = '{report.variants[0]['variant']}'")
        mean = np.average(parts.mean_stability, weights=parts.words)
        assert mean == pytest.approx(report.variants[0]["mean_stability"])
    assert "a second training keeps" in run("analyze", "settings", "grid").stdout


def test_concreteness_is_that_of_scipy_and_finds_the_planted_link(world, db, frame, run):
    report = wordstab.analyze_concreteness("planted", k=10, db=db)
    nouns = frame("from noun_concreteness order by concreteness, word")
    assert set(world.norms.pos[nouns.word]) == {"NOUN"}
    for row in report.correlations:
        expected = stats.spearmanr(nouns[row["a"]], nouns[row["b"]])
        assert (row["spearman"], row["p_value"]) == pytest.approx(tuple(expected))
    assert report.correlations[2]["spearman"] > 0.15

    chosen, lists = places(world, nouns.word), nearest(world, 10)
    ratings = world.norms.concreteness.to_numpy()
    for place, noun in zip(chosen[::10], nouns[::10].itertuples(), strict=True):
        found = [each for each in lists[:, place].ravel() if each in chosen]
        union = np.unique(found)
        assert noun.neighbor_concreteness == pytest.approx(ratings[found].mean())
        gaps = np.abs(ratings[union] - ratings[place]).round(9)
        expected = stats.spearmanr(gaps, world.cosines[:, place, union].std(axis=0))
        assert (noun.gap_correlation, noun.gap_p_value) == pytest.approx(tuple(expected))
    summary, quarter = report.summary, len(nouns) // 4
    assert summary["abstract_rating"] == pytest.approx(nouns.concreteness[:quarter].mean())
    assert summary["concrete_neighbor_rating"] > summary["abstract_neighbor_rating"] + 0.5
    significant = nouns.query("concreteness > 4.2 and gap_p_value < 0.05")
    assert summary["gap_nouns"] == len(significant)
    assert (
        f"{len(nouns)} rated nouns" in run("analyze", "concreteness", "planted", "--k", 10).stdout
    )
