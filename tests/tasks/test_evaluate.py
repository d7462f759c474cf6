import json
from importlib.util import find_spec
from random import Random

import numpy as np
import pytest
from scipy.stats import rankdata, spearmanr

import wordstab
from wordstab.compute.workers import torch_pool
from wordstab.db import Database
from wordstab.publish.charts.interface import Data
from wordstab.publish.charts.registry import CHARTS

from stored import load_spaces

WORDS = [f"t{topic}w{rank}" for topic in range(8) for rank in range(15)]
TAGS = ["NOUN", "VERB", "ADJ", "ADV"]


@pytest.fixture(scope="module")
def spaces(db):
    found = load_spaces(db, "topics")
    return [dict(zip(each.words, each.vectors.astype(float), strict=True)) for each in found]


def cosine(space, first, second):
    a, b = (np.mean([space[w] for w in text.split() if w in space], 0) for text in (first, second))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def rated(length, extra=""):
    random = Random(length)

    def text():
        return " ".join(random.sample(WORDS, length)) + extra

    return [(text(), text(), random.randint(1, 5)) for _ in range(60)]


def table(pairs):
    return {"a.tsv": "".join(f"{a.upper()}\t{b}\t{rating}\n" for a, b, rating in pairs)}


@pytest.mark.parametrize(("length", "extra"), [(1, ""), (3, " unknown .")])
def test_similarity_is_spearman_on_the_covered_pairs(db, ingest, rows, spaces, length, extra):
    pairs, name = rated(length, extra), f"similar{length}"
    ingest(name, table([("unknown", "t1w1", 3)] * 20 + pairs))
    [row] = wordstab.evaluate("topics", name, db=db)
    ratings = [rating for *_, rating in pairs]
    expected = [spearmanr([cosine(s, a, b) for a, b, _ in pairs], ratings)[0] for s in spaces]
    scores = rows("select score from task_scores where benchmark = ? order by run", name)
    assert [each["score"] for each in scores] == pytest.approx(expected, abs=1e-3)
    assert row["score_std_dev"] == pytest.approx(np.std(expected, ddof=1), abs=1e-3)
    assert row["coverage"] == 0.75
    assert row["token_coverage"] == pytest.approx(140 / 160 if length == 1 else 380 / 520)
    [stability] = rows("from ensemble_stability where ensemble = 'topics' and k = 10")
    assert row["mean_stability"] == pytest.approx(stability["mean_stability"])


def test_pair_errors_by_stability(db, ingest, rows, spaces):
    pairs = rated(1)
    ingest("errors", table(pairs))
    wordstab.evaluate("topics", "errors", db=db)
    stability = {r["word"]: r["stability"] for r in rows("from stabilities where k = 10")}
    cosines = np.array([np.mean([cosine(s, a, b) for s in spaces]) for a, b, _ in pairs])
    ratings = np.array([(rating - 1) / 4 for *_, rating in pairs])
    where = "where benchmark = 'errors' and k = 10"
    found = rows(f"from word_pair_errors {where} order by item")
    assert [row["error"] for row in found] == pytest.approx(abs(cosines - ratings), abs=1e-6)
    rank_errors = abs(rankdata(cosines.round(9)) - rankdata(ratings)) / 60
    assert [row["rank_error"] for row in found] == pytest.approx(rank_errors)
    assert [(row["stability_b"], row["stability_a"]) for row in found] == [
        tuple(sorted([stability[a], stability[b]])) for a, b, _ in pairs
    ]
    for band in rows(f"from similarity_error_by_stability {where}"):
        inside = [
            row["error"]
            for row in found
            if all(
                min(int(row[f"stability_{end}"] * 5 + 1e-9), 4) / 5 == band[f"min_stability_{end}"]
                for end in "ab"
            )
        ]
        assert band["mean_error"] == pytest.approx(np.mean(inside))
    assert sum(r["word_pairs"] for r in rows(f"from similarity_error_by_frequency {where}")) == 60


def test_a_classifier_learns_topics_and_not_noise(db, ingest):
    random = Random(0)
    texts = [(i % 4, " ".join(random.sample(WORDS[i % 4 * 15 :][:15], 5))) for i in range(600)]
    ingest("by-topic", {"a.txt": "".join(f"__label__{y} {x}\n" for y, x in texts)})
    noise = "".join(f"__label__{random.randrange(4)} {x}\n" for _, x in texts)
    ingest("by-chance", {"a.txt": noise})
    chance, topic = wordstab.evaluate("topics", "by-*", db=db)
    assert topic["min_score"] > 0.95 and topic["majority_score"] == 0.25
    assert chance["max_score"] < 0.4


def treebank(conllu, tag_of):
    random = Random(0)
    sentences = [random.choices(WORDS[:60], k=random.randint(3, 6)) for _ in range(500)]
    tagged = [[*((w, tag_of(s, w)) for w in s), (".", "PUNCT")] for s in sentences]
    return {"a.conllu": conllu(tagged)}


def test_tagging_errors_fall_on_the_word_whose_tag_is_random(db, ingest, rows, conllu):
    random = Random(1)
    files = treebank(conllu, lambda _, w: random.choice(TAGS) if w == "t0w3" else TAGS[int(w[1])])
    ingest("tags", files)
    [row] = wordstab.evaluate("topics", "tags", db=db)
    assert row["min_score"] > 0.95
    words = rows("from tagging_errors where benchmark = 'tags' order by errors desc")
    assert words[0]["word"] == "t0w3"
    once = [each for each in words if each["k"] != 25]
    assert sum(each["errors"] for each in once) == pytest.approx(
        (1 - row["mean_score"]) * row["items"]
    )
    bands = rows("from tagging_error_by_stability where benchmark = 'tags' and k = 10")
    assert sum(band["test_tokens"] for band in bands) == row["items"] - 100  # the full stops


@pytest.mark.neural
@pytest.mark.skipif(not find_spec("torch"), reason="needs the extra `neural`")
def test_tuning_learns_what_frozen_vectors_do_not_hold(db, ingest, rows, conllu):
    # The vectors know a word's topic, and next to nothing of its rank.
    ingest("ranks", treebank(conllu, lambda _, word: TAGS[int(word[3:]) % 4]))
    taggers = ["frozen", "tuned"]
    frozen, tuned = wordstab.evaluate("topics", "ranks", tagger=taggers, epochs=15, jobs=1, db=db)
    assert frozen["majority_score"] < frozen["min_score"] <= frozen["max_score"] < 0.8
    assert tuned["min_score"] > 0.95
    query = "select tuned_cosine from tagging_errors where method = ? and k = 10"
    assert {row["tuned_cosine"] for row in rows(query, "frozen")} == {None}
    assert all(0 < row["tuned_cosine"] < 0.9999 for row in rows(query, "tuned"))


def test_the_bilstm_names_the_extra(run, monkeypatch):
    monkeypatch.setattr(torch_pool, "find_spec", lambda name: None)
    result = run("evaluate", "topics", "--tagger", "tuned")
    assert result.exit_code == 2 and "extra [neural]" in result.stderr


def test_built_in_sets_match_gensim_and_results_go_with_their_inputs(db, run, rows, write_vectors):
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    wordstab.evaluate("topics", "wordsim353", db=db)
    query = "select distinct unnest(words || other_words) as word from store.benchmark_items"
    words = sorted({row["word"].lower() for row in rows(query) if row["word"].isalpha()})[:300]
    random = np.random.default_rng(0)
    files = [write_vectors(f"{i}.txt", words, random.normal(size=(300, 8))) for i in range(2)]
    wordstab.ingest_vectors("own", files[:1], db=db)
    result = run("evaluate", "own", "wordsim353", "simlex999", "--json")
    simlex, wordsim = json.loads(result.stdout)
    assert "under half of simlex999" in result.stderr and simlex["items"] == 999
    vectors = KeyedVectors.load_word2vec_format(files[0])
    _, expected, missing = vectors.evaluate_word_pairs(datapath("wordsim353.tsv"))
    assert wordsim["mean_score"] == pytest.approx(expected[0], abs=1e-4)
    assert wordsim["coverage"] == pytest.approx(1 - missing / 100)

    before = rows("from store.analyses where kind = 'evaluate'")
    assert "wordsim353" in run("evaluate", "own", "wordsim353").stdout
    assert rows("from store.analyses where kind = 'evaluate'") == before
    wordstab.ingest_vectors("own", files, replace=True, db=db)
    assert not rows("from task_scores where ensemble = 'own'")


def test_a_replaced_benchmark_takes_its_scores_along(db, ingest, rows):
    ingest("replaced", table(rated(1)))
    wordstab.evaluate("topics", "replaced", db=db)
    ingest("replaced", table(rated(2)), replace=True)
    assert not rows("from analyses where kind = 'evaluate' and subject like '% replaced %'")
    assert not rows("from task_scores where benchmark = 'replaced'")


@pytest.mark.slow
def test_a_study_evaluates_once_and_marks_the_worse_setting(db, tmp_path, rows):
    pairs = [(a, b, int(a[1] == b[1])) for a in WORDS[::7] for b in WORDS[1::7]]
    (tmp_path / "a.tsv").write_text(table(pairs)["a.tsv"])
    (tmp_path / "study.toml").write_text(
        """
        inputs = [{ kind = "benchmark", name = "planted", paths = "a.tsv" }]
        analyses = [{ kind = "evaluate", benchmarks = ["planted"] }]
        [[ensembles]]
        corpora = "topics"
        runs = 2
        dim = 16
        subsample = 0
        vary = "seed"
        epochs = 5
        batches = 3
        batching = "cumulative"
        k = 10
        grid = { learning_rate = [0.025, 0.000001] }
        """
    )
    for status in ("done now", "already done"):
        steps = wordstab.run_study(tmp_path / "study.toml", jobs=1, db=db)
        assert {step.status for step in steps} == {status}
    query = "from quality_and_stability where benchmark = 'planted' order by mean_score"
    assert [row["is_outdone"] for row in rows(query)] == [True, False]
    assert [row["passes"] for row in rows("from quality_by_curriculum")] == [10, 10]
    with Database(db).read() as session:
        data = Data(session.select, {"study": "study"})
        [axes], (stable, _) = (CHARTS[name].draw(data).axes for name in ("trade-off", "curriculum"))
    points = [[row["mean_stability"], row["mean_score"]] for row in rows(query)]
    np.testing.assert_allclose(sorted(axes.collections[1].get_offsets().tolist()), points)
    # One of the two learning rates, and not their mean.
    [(batches, stability)] = stable.lines[0].get_xydata()
    assert batches == 3 and stability in [point[0] for point in points]


def test_scores_survive_a_merge(db, ingest, rows, tmp_path):
    ingest("merged", table(rated(1)))
    wordstab.evaluate("topics", "merged", db=db)
    wordstab.merge(db, db=tmp_path / "other.duckdb")
    query = "select word_a, word_b, error from word_pair_errors order by all"
    assert wordstab.query(query, db=tmp_path / "other.duckdb").to_pylist() == rows(query) != []


def test_wrong_names_are_refused(run):
    assert "Did you mean 'simlex999'" in run("evaluate", "topics", "simlex99").stderr
    assert "choose linear, frozen" in run("evaluate", "topics", "--tagger", "crf").stderr
    assert run("evaluate", "nothing").exit_code == 2
