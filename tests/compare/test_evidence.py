import json

import numpy as np
import pytest
from scipy import linalg, stats

import wordstab
from wordstab.arrays import Space
from wordstab.compute.texts.axes.association import p_values
from wordstab.compute.texts.axes.similarity import rank_among_neighbors
from wordstab.compute.training.advice import reliable_from
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.ingest.vectors.reading import read_vectors


def unit(vectors):
    return vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)


def test_similarity_has_student_intervals(imported, clouds, plain_neighbors, run):
    runs = clouds["old"][1]
    result = wordstab.similarity("old", "w3", "w4", db=imported)
    cosines = [unit(each)[3] @ unit(each)[4] for each in runs]
    mean, spread = np.mean(cosines), np.std(cosines, ddof=1)
    cosine = result.cosine
    assert (cosine.low, cosine.high) == pytest.approx(stats.t.interval(0.95, 3, mean, spread / 2))
    assert (cosine.run_low, cosine.run_high) == pytest.approx(
        stats.t.interval(0.95, 3, mean, spread * 1.25**0.5)
    )
    lists = [plain_neighbors(each, 149) for each in runs]
    assert result.rank.values == [each[3].index(4) + 1 for each in lists]
    assert result.reverse_rank.values == [each[4].index(3) + 1 for each in lists]
    assert result.rank.mean == pytest.approx(stats.gmean(result.rank.values))
    assert 1 <= result.rank.run_low <= result.rank.low < result.rank.high <= 149.001
    assert "rank of w4 for w3" in run("similarity", "old", "w3", "w4").stdout
    assert run("similarity", "old", "w3", "w3").exit_code == 2


def test_ranks_break_ties_as_the_search_does():
    space = Space(list("dbca"), np.array([[1, 0], [1, 1], [2, 2], [1, -1]], np.float32))
    found = [space.words[row] for row in nearest_neighbors(space, 3).rows[0]]
    assert [rank_among_neighbors(space, "d", word) for word in found] == [1, 2, 3]


def test_association_follows_the_definition(imported, clouds):
    x, y, a, b = range(4), range(4, 9), range(10, 13), range(13, 17)
    sets = [[f"w{number}" for number in each] for each in (x, y, a, b)]
    result = wordstab.association("old", [*sets[0], "absent"], *sets[1:], db=imported)
    assert result.missing == ["absent"]
    for run, vectors in enumerate(map(unit, clouds["old"][1])):
        lean = [
            np.mean([vectors[w] @ vectors[i] for i in a])
            - np.mean([vectors[w] @ vectors[i] for i in b])
            for w in (*x, *y)
        ]
        gap = np.mean(lean[:4]) - np.mean(lean[4:])
        assert result.effect_size.values[run] == pytest.approx(gap / np.std(lean, ddof=1), abs=1e-5)
        test = stats.permutation_test(
            (lean[:4], lean[4:]), lambda p, q: abs(np.mean(p) - np.mean(q)), alternative="greater"
        )
        assert result.run_p_values[run] == pytest.approx(test.pvalue)


def test_sampled_partitions_agree_with_a_t_test():
    scores = np.random.default_rng(0).normal(size=60) + np.repeat([0.4, 0], 30)
    expected = stats.ttest_ind(scores[:30], scores[30:]).pvalue
    assert p_values(scores[None], 30)[0] == pytest.approx(expected, abs=0.015)


def test_a_planted_association_is_found(trained, run):
    sets = [
        ",".join(f"T{topic}w{rank}" for rank in ranks)
        for ranks in (range(5), range(5, 9))
        for topic in (0, 1)
    ]
    report = json.loads(run("association", "topics", *sets, "--json").stdout)
    assert report["effect_size"]["run_low"] > 1.5
    assert report["p_value"] == pytest.approx(2 / 252)
    assert "in 3 of 3 runs" in run("association", "topics", *sets).stdout
    for wrong, message in (("t0w0", "both have 't0w0'"), ("nothing", "No word of the set B")):
        result = run("association", "topics", *sets[:3], wrong)
        assert (result.exit_code, message in result.stderr) == (2, True)


def test_advice_reads_the_stored_errors(imported, rows, run):
    errors = [row["std_error"] for row in rows("from stabilities_at('old', 10)")]
    advice = wordstab.advise("old", max_error=0.01, db=imported)
    assert advice.std_error == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    assert advice.reliable_from is None
    assert f"{advice.runs_needed} runs would" in run("advise", "old", "--max-error", 0.01).stdout


def test_advice_by_frequency(trained, rows, run):
    advice = wordstab.advise("topics", min_stability=0.01, db=trained)
    bands = rows("from stability_by_frequency where k = 10 order by min_frequency")
    for column in ("min_frequency", "words", "median_stability"):
        assert [band[column] for band in advice.bands] == [band[column] for band in bands]
    assert "most words are reliable" in run("advise", "topics", "--min-stability", 0.01).stdout


def test_reliable_words_start_above_the_last_weak_band():
    bands = [
        {"min_frequency": 2**power, "words": words, "median_stability": median}
        for power, (words, median) in enumerate([(99, 0.7), (99, 0.3), (99, 0.6), (2, 0.1)])
    ]
    assert (reliable_from(bands, 0.5), reliable_from(bands, 0.65)) == (4, None)


def test_the_consensus_is_nearer_the_truth_than_any_run(imported, clouds):
    def distance(vectors):
        truth = unit(np.random.default_rng(0).normal(size=(150, 12)))
        return np.linalg.norm(unit(vectors) @ unit(vectors).T - truth @ truth.T)

    keyed = wordstab.keyed_vectors("old", db=imported)
    assert keyed.index_to_key == clouds["old"][0]
    assert distance(keyed.vectors) < 0.6 * min(map(distance, clouds["old"][1]))


@pytest.mark.parametrize("name", ["out.vec", "out.bin", "out.parquet"])
def test_an_exported_run_reads_back_exactly(imported, clouds, run, tmp_path, name):
    from gensim.models import KeyedVectors

    path, (words, runs) = tmp_path / name, clouds["old"]
    assert run("vectors", "old", path, "--run", 2).exit_code == 0
    assert "--replace" in run("vectors", "old", path).stderr
    space = read_vectors(path)
    assert (space.words, space.vectors.tolist()) == (words, runs[1].tolist())
    if name != "out.parquet":
        keyed = KeyedVectors.load_word2vec_format(path, binary=name == "out.bin")
        assert (keyed.vectors == runs[1]).all()


def test_an_export_that_would_lose_something_is_refused(imported, run, write_vectors, tmp_path):
    file = write_vectors("in.vec", ["new york", "b", "c"], np.eye(3))
    wordstab.ingest_vectors("spaced", file, db=imported)
    for arguments, message in (
        (["spaced", tmp_path / "out.bin"], "'new york'"),
        (["old", tmp_path / "out.bin", "--run", 0], "runs 1 to 4"),
        (["old", tmp_path / "out.gz"], "--format"),
        (["old", imported, "--format", "text", "--replace"], "is an input"),
    ):
        result = run("vectors", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True)
    assert not list(tmp_path.glob("out*"))


def test_whole_space_measures_follow_their_definitions(imported, clouds, plain_neighbors, run):
    rows = wordstab.spaces("old", "new", db=imported)
    a, b = clouds["old"][1][0][:145], clouds["new"][1][1]
    lists = list(zip(plain_neighbors(a, 10), plain_neighbors(b, 10), strict=True))

    def rank_biased(x, y):
        shares = {d: len(set(x[:d]) & set(y[:d])) / d for d in range(1, 11)}
        return shares[10] * 0.9**10 + 0.1 / 0.9 * sum(s * 0.9**d for d, s in shares.items())

    padded, centring = np.pad(unit(a), ((0, 0), (0, 2))), np.eye(145) - 1 / 145
    turned = padded @ linalg.orthogonal_procrustes(padded, unit(b))[0]
    p, q = (centring @ unit(each) @ unit(each).T @ centring for each in (a, b))
    expected = {
        "run_a": 1,
        "run_b": 2,
        "k": 10,
        "words": 145,
        "overlap": np.mean([len(set(x) & set(y)) / 10 for x, y in lists]),
        "jaccard": np.mean([len(set(x) & set(y)) / len({*x, *y}) for x, y in lists]),
        "rank_biased_overlap": np.mean([rank_biased(x, y) for x, y in lists]),
        "procrustes_distance": np.linalg.norm(turned - unit(b)) / 145**0.5,
        "eigenspace_overlap": (np.cos(linalg.subspace_angles(a, b)) ** 2).sum() / 14,
        "cka": (p * q).sum() / np.linalg.norm(p) / np.linalg.norm(q),
    }
    assert (len(rows), rows[1]) == (16, pytest.approx(expected, abs=1e-5))
    assert "6 pairs of runs" in run("spaces", "old").stdout
    wordstab.remove("new", db=imported)
    assert wordstab.query("from space_measures", db=imported).num_rows == 6


def test_examples_are_sentences_as_written(db, run, tmp_path):
    (tmp_path / "text").mkdir()
    filler = "Some other words stand here, and then more of them follow it.\n" * 9
    long = "Before it " * 30 + "the Whale, at last" + " and after" * 30 + "."
    (tmp_path / "text" / "a.txt").write_text(f"{filler}A WHALE, a whale!\n")
    (tmp_path / "text" / "b.txt").write_text(f"{long}\n{filler}Whales are not it.\n")
    wordstab.ingest_corpus("sea", tmp_path / "text", format="sentences", db=db)
    wordstab.train("sea", name="sea", runs=2, dim=8, min_count=1, jobs=1, db=db)
    examples = wordstab.word("sea", "whale", db=db).examples
    assert [each["sentence"] for each in examples] == ["A WHALE, a whale!", long]
    assert [each["document"][0] for each in examples] == ["a", "b"]
    last = run("word", "sea", "whale").stdout.splitlines()[-2]
    assert "the Whale, at last" in last
    assert len(last) < 220
    assert wordstab.word("sea", "whale", sentences=0, db=db).examples == []
