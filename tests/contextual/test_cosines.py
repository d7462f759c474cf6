"""Storage and views, with a stand-in encoder whose vectors the tests can compute too."""

import re
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr

import wordstab
from wordstab.compute.explaining.paraphrases.cosines import word_pairs
from wordstab.compute.workers import torch_pool
from wordstab.publish.charts.registry import CHARTS

from stand_in import StandIn, encode, vectors
from stored import load_spaces

WORDS = [f"t{topic}w{rank}" for topic in range(3) for rank in range(6)]
LAYERS = {0: [0], 1: [1], 2: [2], None: [1, 2]}


def cosine(first, second, layer):
    a, b = first[LAYERS[layer]].ravel(), second[LAYERS[layer]].ravel()
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def phrase_cosine(first, second, layer):
    return cosine(vectors(first).mean(0), vectors(second).mean(0), layer)


@pytest.fixture(scope="module")
def pairs(ingest):
    random, made = Random(0), []
    for _ in range(120):
        first = random.choices(WORDS, k=random.randint(1, 6))
        second = [random.choice([word, word, random.choice(WORDS)]) for word in first[::-1]]
        second[0] = random.choice([word for word in WORDS if word not in (first[0], first[-1])])
        links = " ".join(f"{i}-{len(first) - 1 - i}" for i in range(len(first)))
        made.append((" ".join(first), " ".join(second), random.randint(1, 5), links))
    ingest("made", "text1,text2,score,links\n" + "".join("{},{},{},{}\n".format(*p) for p in made))
    return made


@pytest.fixture(scope="module")
def encoder(db, pairs):
    stand_in = StandIn()
    encode(db, "whole", stand_in)
    return stand_in


def test_each_distinct_phrase_is_encoded_once(db, pairs, encoder):
    assert sorted(encoder.seen) == sorted({phrase for pair in pairs for phrase in pair[:2]})
    assert encode(db, "whole", StandIn()).phrases_encoded == 0


def test_an_interrupted_run_goes_on_to_the_same_numbers(db, rows, encoder):
    with pytest.raises(KeyboardInterrupt):
        encode(db, "resumed", StandIn(patience=100))
    assert not rows("from phrase_cosines where encoder = 'resumed'")
    changed = StandIn()
    changed.revision = "second"
    with pytest.raises(wordstab.ConflictError, match="--replace"):
        encode(db, "resumed", changed)
    assert 0 < encode(db, "resumed", StandIn()).phrases_encoded < len(encoder.seen) - 90
    for view in ("phrase_cosines", "word_cosines"):
        query = f"select * exclude (encoder) from {view} where encoder = ? order by all"
        assert rows(query, "resumed") == rows(query, "whole")


def test_correlations_by_layer_and_length(rows, pairs, encoder):
    lengths = {"all": range(7), "short": [1, 2], "medium": [3], "long": [4, 5, 6]}
    lengths |= {"one word": [1], "one piece": [1]}
    found = rows("from paraphrase_correlations where encoder = 'whole'")
    assert len(found) == len(lengths) * len(LAYERS)
    for row in found:
        group = [pair for pair in pairs if len(pair[0].split()) in lengths[row["length_group"]]]
        cosines = [round(phrase_cosine(a, b, row["layer"]), 6) for a, b, *_ in group]
        assert row["pairs"] == len(group)
        expected = spearmanr(cosines, [pair[2] for pair in group])[0]
        assert row["spearman"] == pytest.approx(expected, abs=0.005)


def test_paraphrases_against_random_pairs(rows, pairs, encoder):
    drawn = rows(
        "select pair, random_pair from store.encoded_pairs join store.encodings using (analysis_id)"
        " where encoder = 'whole' and random_pair is not null"
    )
    listed = [phrase_cosine(a, b, 2) for a, b, *_ in pairs]
    random = [
        phrase_cosine(pairs[r["pair"] - 1][0], pairs[r["random_pair"] - 1][1], 2) for r in drawn
    ]
    where = "where encoder = 'whole' and layer = 2 and pair_group = 'paraphrases'"
    [row] = rows(f"from paraphrase_separation {where}")
    area = mannwhitneyu(listed, random)[0] / len(listed) / len(random)
    assert len(drawn) > 100 and row["above_random"] == pytest.approx(area, abs=1e-3)
    bins = {r["min_cosine"]: r["pairs"] for r in rows(f"from phrase_cosine_histogram {where}")}
    counts, _ = np.histogram(listed, np.arange(-20, 21) / 20)
    assert bins == {(place - 20) / 20: count for place, count in enumerate(counts) if count}


def test_word_breakdowns(rows, pairs, encoder):
    same = [
        (abs(i - j), cosine(vectors(a)[i], vectors(b)[j], None))
        for a, b, _, links in pairs
        for i, j in (map(int, link.split("-")) for link in links.split())
        if a.split()[i] == b.split()[j]
    ]
    where = "where encoder = 'whole' and layer is null and word_group = 'aligned same'"
    found = rows(f"from word_cosine_breakdowns {where} and breakdown = 'distance'")
    assert {row["level"]: row["mean_cosine"] for row in found} == pytest.approx(
        {str(d): np.mean([c for each, c in same if each == d]) for d, _ in same}, abs=1e-5
    )
    [row] = rows(f"from word_cosine_correlations {where}")
    assert row["spearman"] == pytest.approx(spearmanr(same)[0], abs=1e-3)


def test_senses_come_from_the_lexicons(db, rows, encoder, tmp_path):
    (tmp_path / "senses.csv").write_text("word,senses\nt0w0,1\nt0w1,9\n")
    wordstab.ingest_lexicon(tmp_path / "senses.csv", db=db)
    where = "where encoder = 'whole' and word_group = 'aligned same'"
    found = rows(f"from word_cosine_breakdowns {where} and layer = 1 and breakdown = 'senses'")
    words = [row["word_a"] for row in rows(f"from word_cosines {where}")]
    expected = {"1": words.count("t0w0"), "8 or more": words.count("t0w1")}
    assert {row["level"]: row["word_pairs"] for row in found} == expected


def test_intra_sentence_similarity(rows, pairs, encoder):
    def intra(phrase):
        return np.mean([cosine(word, vectors(phrase).mean(0), 1) for word in vectors(phrase)])

    [row] = rows("from intra_sentence_similarity where encoder = 'whole' and layer = 1")
    expected = np.mean([intra(phrase) for pair in pairs for phrase in pair[:2] if " " in phrase])
    assert row["similarity"] == pytest.approx(expected, abs=1e-5)
    words = [word for pair in pairs[:20] for word in vectors(pair[0])]
    anisotropy = np.mean([cosine(a, b, 1) for a in words[:30] for b in words[30:]])
    assert row["adjusted_similarity"] == pytest.approx(expected - anisotropy, abs=0.1)


def test_groups_of_words():
    pair = {"pair": 1, "phrase_a": "The cat the", "phrase_b": "the big dog"}
    pair |= {"links": [[0, 0], [1, 1], [1, 2]], "possible_links": [[2, 1]]}
    found = {
        (row["position_a"], row["position_b"]): (
            row["is_aligned"],
            row["is_same"],
            row["is_one_to_one"],
        )
        for row in word_pairs(pair, np.random.default_rng(0))
    }
    assert found.pop((0, 0)) == (True, True, True)
    assert found.pop((1, 1)) == found.pop((1, 2)) == (True, False, False)
    assert found.pop((2, 0)) == (False, True, None)
    assert list(found.values()) == [(False, False, None)] * 3 and (2, 1) not in found


def test_the_static_baseline_and_ppdbs_own_score(db, ingest, rows, pairs):
    expected = []
    for space in load_spaces(db, "topics"):
        vector = dict(zip(space.words, space.vectors.astype(float), strict=True))
        sides = [[sum(vector[w] for w in text.split()) for text in pair[:2]] for pair in pairs]
        cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in sides]
        expected.append(spearmanr(cosines, [pair[2] for pair in pairs])[0])
    row = wordstab.analyze_baseline("made", "topics", db=db)[0]
    assert row["spearman"] == pytest.approx(np.mean(expected), abs=1e-3)
    assert row["spearman_std_dev"] == pytest.approx(np.std(expected, ddof=1), abs=1e-3)
    long = [pair for pair in pairs if len(pair[0]) > 20]
    ingest(
        "rules", "".join("[X] ||| {} ||| {} ||| PPDB2.0Score={} ||| {}\n".format(*p) for p in long)
    )
    [own] = rows("from paraphrase_correlations where encoder = 'PPDB' and length_group = 'all'")
    assert (own["pairs"], own["spearman"]) == (len(long), pytest.approx(1))


def test_a_study_knows_which_steps_are_done(db, encoder, tmp_path):
    steps = [
        '{ kind = "paraphrases", model = "whole", paraphrases = "made" }',
        '{ kind = "baseline", paraphrases = "made", ensemble = "topics" }',
        '{ kind = "paraphrases", paraphrases = "made", model = "cut" }',
    ]
    with pytest.raises(KeyboardInterrupt):
        encode(db, "cut", StandIn(patience=10))
    study = tmp_path / "study.toml"
    study.write_text(f"analyses = [{', '.join(steps[:2])}]")
    wordstab.run_study(study, db=db)
    study.write_text(f"analyses = [{', '.join(steps)}]")
    found = [step.status for step in wordstab.run_study(study, dry_run=True, db=db)]
    assert found == ["already done", "already done", "to do"]


@pytest.mark.slow
def test_the_site_has_a_page_with_every_chart(db, encoder, tmp_path):
    site = wordstab.publish_site(tmp_path / "site", db=db).directory
    address = "/encoder?paraphrases=made&encoder=whole"
    command = [sys.executable, "-m", "datasette", site, "--get", address]
    page = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    drawn = {name for name, chart in CHARTS.items() if chart.subject == "encoding"}
    assert set(re.findall(r'<figure class="chart[^"]*" id="([^"]+)"', page)) == drawn


def test_an_encoder_names_the_extra(run, pairs, monkeypatch):
    monkeypatch.setattr(torch_pool, "find_spec", lambda name: None)
    result = run("analyze", "paraphrases", "made", "some/model")
    assert result.exit_code == 2 and "extra [neural]" in result.stderr


def test_a_replaced_set_takes_its_cosines_along(ingest, rows, encoder):
    ingest("made", "text1,text2\na,b\n", replace=True)
    assert not rows("from store.encoded_words") and not rows("from store.baseline_pairs")
