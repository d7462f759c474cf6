import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge
from statsmodels.stats.outliers_influence import variance_inflation_factor

import wordstab
from wordstab.compute.explaining import words as word_analysis

NUMBERS = ["senses", "log_frequency", "entropy", "norm", "nearest_similarity"]


def formula(features):
    return f"stability ~ ({' + '.join(features)}) ** 2 + fragility + C(register)"


def test_word_models_are_those_of_statsmodels_and_find_the_planted_column(world, db, frame):
    report = wordstab.analyze_words("planted", k=5, db=db)
    assert report.features[0]["feature"] == "norms.fragility"
    assert report.features[0]["effect"] < -0.1
    assert all(row["r2_loss"] < 0.03 for row in report.features if row["feature"] == "entropy")
    assert 0.2 < report.held_out_r2 < report.r2

    data = frame("from word_design('planted', 5) where frequency >= 5 and pos != 'ADP'")
    data = data.join(world.norms[["fragility", "register"]], on="word")
    data = data.assign(senses=data.senses.fillna(1), log_frequency=np.log10(data.frequency))
    data = data.astype(dict.fromkeys(NUMBERS, float))
    fits, losses, predictions, at_median = [], [], [], []
    effects = frame("from partial_effects where feature = 'senses' order by value")
    for _, rows in data.groupby("run"):
        rows = rows.set_index("word").assign(verb=lambda each: 1.0 * (each.pos == "VERB"))
        centers = rows[NUMBERS].mean()
        rows[NUMBERS] -= centers
        fit = smf.ols(formula(["verb", *NUMBERS]), rows).fit()
        fits.append(fit)
        losses.append(fit.rsquared_adj - smf.ols(formula(NUMBERS), rows).fit().rsquared_adj)
        predictions.append(fit.fittedvalues)
        typical = pd.Series(fit.model.exog.mean(axis=0), fit.params.index)
        typical[typical.index.str.contains(":")] = 0
        typical["senses"] = effects.value[2] - centers["senses"]
        typical["verb:senses"] = typical["verb"] * typical["senses"]
        at_median.append(fit.t_test(typical.to_numpy()))

    assert report.words == len(rows)
    assert report.adjusted_r2 == pytest.approx(np.mean([fit.rsquared_adj for fit in fits]))
    importance = {row["feature"]: row for row in report.features}
    assert importance["pos"]["r2_loss"] == pytest.approx(np.mean(losses))
    assert effects.predicted[2] == pytest.approx(np.mean([each.effect for each in at_median]))
    assert effects.std_error[2] == pytest.approx(np.mean([each.sd for each in at_median]))
    residuals = frame("from word_residuals").set_index("word").loc[rows.index]
    assert residuals.predicted.to_numpy() == pytest.approx(np.mean(predictions, axis=0))

    weights = frame("from regression_weights where model = 'words:planted:3'").set_index("feature")
    for ours, theirs in {"entropy": "entropy", "pos=VERB * norm": "verb:norm"}.items():
        assert weights.weight[ours] == pytest.approx(fit.params[theirs])
        assert weights.std_error[ours] == pytest.approx(fit.bse[theirs])
    main = [name for name in fit.params.index if ":" not in name]
    vifs = [
        variance_inflation_factor(each.model.data.orig_exog[main], main.index("entropy"))
        for each in fits
    ]
    assert importance["entropy"]["vif"] == pytest.approx(np.mean(vifs))


def burdick_matrix(rows, norms):
    numbers = rows.drop(columns="stability").select_dtypes(["number", "bool"])
    present = [
        pd.get_dummies(rows[f"{column}_a"], prefix=name, prefix_sep="=", dtype=int)
        + pd.get_dummies(rows[f"{column}_b"], prefix=name, prefix_sep="=", dtype=int)
        for column, name in (("corpus", "domain"), ("algorithm", "algorithm"))
    ]
    own = norms.loc[rows.word].reset_index()
    matrix = pd.concat(
        [numbers, pd.get_dummies(rows.pos, prefix="pos", prefix_sep="="), *present], axis=1
    )
    matrix["norms.fragility"] = own.fragility
    matrix["norms.register=formal"] = own.register == "formal"
    matrix = matrix.astype(float).fillna(0)
    return matrix.loc[:, matrix.nunique() > 1]


def test_the_pair_ridge_is_that_of_scikit_learn(world, db, frame):
    report = wordstab.analyze_pairs("grid", raw_frequency=True, db=db)
    rows = frame("from pair_design('grid', 10)")
    assert rows.lower_log_frequency.to_numpy() == pytest.approx(np.log10(rows.lower_frequency))
    # Five ensembles, of which one has a single run and so no pair with itself.
    assert report.rows == len(rows) == rows.word.nunique() * 24
    everything = burdick_matrix(rows.drop(columns=rows.filter(like="log_freq")), world.norms)
    for window in (2, 5):
        names = frame(f"from ensembles where window_size = {window}").ensemble
        everything[f"window={window}"] = (
            rows[["ensemble_a", "ensemble_b"]].isin([*names]).sum(axis=1)
        )
    matrix = everything.drop(columns=everything.filter(like="normalized"))

    def ridge(columns):
        model = Ridge(alpha=1, solver="svd").fit(columns, rows.stability)
        return model, model.score(columns, rows.stability)

    model, r2 = ridge(matrix)
    weights = {row["feature"]: row["weight"] for row in report.weights}
    assert weights == pytest.approx(dict(zip(matrix, model.coef_, strict=True)), abs=1e-9)
    assert report.r2 == pytest.approx(r2)
    assert frame("from regression_fits").intercept[0] == pytest.approx(model.intercept_)
    ablated = frame("from model_ablations").set_index(["feature_group", "kind"]).r2
    raw = ["higher_frequency", "lower_frequency", "frequency_difference"]
    assert ablated["frequency", "without"] == pytest.approx(ridge(matrix.drop(columns=raw))[1])
    assert ablated["frequency", "only"] == pytest.approx(ridge(matrix[raw])[1])
    swapped = everything.drop(columns=raw)
    assert ablated["normalized_frequency", "instead"] == pytest.approx(ridge(swapped)[1])


def test_a_row_of_the_pair_design_is_what_the_other_relations_say(world, frame):
    a, b = "first-dim16-subsample0", "second-ppmi-dim8"
    wanted = f"(ensemble_a, ensemble_b, word) = ('{b}', '{a}', 't1w2')"
    (row,) = frame(f"from pair_design('grid', 10) where {wanted}").itertuples()
    features = frame("from word_features where frequency >= 5")
    first, second = (set(each.word) for _, each in features.groupby("corpus"))
    own = features[features.word == "t1w2"]
    between = frame(f"from stability_between('{a}', '{b}', 10) where word = 't1w2'")
    assert row.stability == between.stability[0]
    assert (row.lower_frequency, row.higher_frequency) == tuple(sorted(own.frequency))
    assert row.position_difference == pytest.approx(np.ptp(own.first_position))
    assert row.higher_normalized_frequency == own.normalized_frequency.max()
    assert row.vocabulary_overlap == len(first & second) / len(first | second)
    assert row.vocabulary_difference == abs(len(first) - len(second))
    assert (row.dimension_difference, row.same_domain, row.same_algorithm) == (8, False, False)


@pytest.mark.slow
def test_a_result_is_kept_until_a_lexicon_changes(world, db, run, rows, tmp_path):
    steps = wordstab.run_study(world.folder / "study.toml", db=db)
    assert {step.status for step in steps} == {"already done"}
    wordstab.remove("norms", db=db)
    assert rows("from regression_fits") == rows("from setting_effects") == []
    result = run("analyze", "words", "planted", "--json")
    assert "add a tagged corpus and WordNet with `wordstab ingest lexicon" in result.stderr
    used = {row["feature"] for row in json.loads(result.stdout)["features"]}
    assert used == set(NUMBERS) - {"senses"}
    assert "add concreteness norms" in run("analyze", "concreteness", "planted").stderr
    steps = wordstab.run_study(world.folder / "study.toml", dry_run=True, db=db)
    assert steps[0].status == "to do"


def test_a_fit_is_not_stored_if_its_inputs_changed_meanwhile(world, db, rows, monkeypatch):
    def fit_and_remove(*arguments):
        models = fit_runs(*arguments)
        wordstab.remove("norms", db=db)
        return models

    fit_runs = word_analysis._fit_runs
    monkeypatch.setattr(word_analysis, "_fit_runs", fit_and_remove)
    with pytest.raises(wordstab.ChangedMeanwhileError, match="repeat this one"):
        wordstab.analyze_words("planted", db=db)
    assert rows("from word_models") == []


def test_equal_runs_of_bare_unit_vectors_leave_nothing_to_explain(world, db, run, write_vectors):
    vectors = np.random.default_rng(0).normal(size=(60, 8))
    file = write_vectors("a.vec", range(60), vectors / np.linalg.norm(vectors, axis=1)[:, None])
    copy = file.with_name("b.vec")
    copy.write_text(file.read_text())
    wordstab.ingest_vectors("bare", [file, copy], db=db)
    result = run("analyze", "words", "bare")
    assert "nothing to explain" in result.stdout
    assert "--corpus" in result.stderr
    features = wordstab.analyze_words("bare", db=db).features
    assert [(row["feature"], row["r2_loss"]) for row in features] == [("nearest_similarity", None)]
    assert wordstab.analyze_k("bare", db=db).best_k is None
    assert wordstab.analyze_zones("bare", db=db).neighbor_correlation is None


def test_bad_requests_name_their_remedy(world, run):
    for arguments, remedy in {
        "words planted --k 101": "--depth",
        "words planted --min-count 1000": "lower --min-count",
        "words planted --without entrophy": "Did you mean 'entropy'",
        "words second-ppmi-dim8": "one run",
        "pairs grid --k 7": "--k 7",
        "pairs grid --alpha nan": "--alpha",
        "zones planted --clusters 300": "--clusters",
        "zones planted --top 100000": "--top",
        "settings grid --baseline planted": "not in the study",
    }.items():
        result = run("analyze", *arguments.split())
        assert (result.exit_code, remedy in result.stderr) == (2, True), arguments
