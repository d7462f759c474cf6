import re
import shutil
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import wordstab
from wordstab.publish.skeleton.plugins.wordstab_wording import correlation_interval

from visiting import page, served, texts

CITATIONS = "//*[@class='citation']"


def jackknife(db, ensemble, word="%"):
    """The mean stability and its 95% interval, from the lists themselves."""
    sql = """
        select list(neighbors order by run) from (
            select word, run, list(neighbor) as neighbors from neighbors
            where ensemble = ? and word like ? and rank <= 10 group by all
        ) group by word
    """
    words = wordstab.query(sql, [ensemble, word], db=db)[0].to_pylist()
    runs = range(count := max(map(len, words)))

    def mean(kept):
        scored = [lists for lists in words if len(lists) == count]
        return np.mean(
            [len({*w[a]} & {*w[b]}) / 10 for w in scored for a, b in combinations(kept, 2)]
        )

    error = np.sqrt((count - 1) * np.var([mean(kept) for kept in combinations(runs, count - 1)]))
    return mean(runs), *np.clip(stats.t.interval(0.95, count - 1, mean(runs), error), 0, 1)


def test_a_cited_stability_has_its_interval_and_caveat(study, client):
    cited = texts(page(client, "/word", ensemble="open", word="t1w3"), CITATIONS)[0]
    sql = "from stabilities where (ensemble, word, k) = ('open', 't1w3', 10)"
    [row] = wordstab.query(sql, db=study.db).to_pylist()
    ends = np.clip(row["stability"] + 1.96 * row["std_error"] * np.array([0, -1, 1]), 0, 1)
    assert "{:.0%} (95% interval {:.0%} to {:.0%})".format(*ends) in cited
    assert "trained too briefly: 5 epochs" in cited
    assert "English corpus “open” (skip-gram, 16 dimensions" in cited
    assert "leaves out the luck of which texts were collected" in cited
    for name in ("open", study.odd_name):
        cited = texts(page(client, "/ensemble", ensemble=name), CITATIONS)[0]
        assert "{:.1%} (95% interval {:.1%} to {:.1%})".format(*jackknife(study.db, name)) in cited
        assert name in cited


def test_a_language_with_one_corpus_has_its_ensembles_interval(polyglot, reader):
    html = page(reader, "/languages")
    figures = re.findall(r"\S+ \(95% interval .*?\)", texts(html, CITATIONS)[0])
    rows = html.xpath("//*[@id='every-language']//tbody//a")
    singles = [
        (figure, row)
        for figure, row in zip(figures, (rows[0], rows[-1]), strict=True)
        if row.text != "English"
    ]
    for figure, row in singles:
        assert figure in texts(page(reader, row.get("href")), CITATIONS)[0]


def test_the_interval_of_a_rank_correlation_covers_the_truth():
    random, truth = np.random.default_rng(0), 6 / np.pi * np.arcsin(0.6 / 2)
    samples = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], (1000, 60))
    ranks = stats.rankdata(samples, axis=1)
    ends = np.array([correlation_interval(np.corrcoef(each.T)[0, 1], 60) for each in ranks])
    assert np.mean((ends[:, 0] < truth) & (truth < ends[:, 1])) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("path", "results"),
    [
        ("/word?ensemble=moved&word=<script>alert(1)</script>&k=5", 3),
        ("/ensemble?ensemble=open", 4),
        ("/comparison?a=moved&b=<b>../a%26b=$x$ 100%25&page=2", 1),
        ("/study?study=both", 2),
        ("/languages", 2),
        ("/axis?axis=odd/axis&order=negative", 1),
        ("/encoder?paraphrases=made&encoder=stand/in", 1),
    ],
)
def test_each_citations_link_opens_that_citation(client, path, results):
    html = page(client, path)
    assert len(html.xpath(CITATIONS)) == results and not html.xpath("//main//script | //b")
    for text, link in zip(texts(html, CITATIONS), html.xpath(f"{CITATIONS}/a/@href"), strict=True):
        opened = page(client, link)
        assert texts(opened, f"//details[@open][@id='{link.partition('#')[2]}']/p") == [text]


@pytest.mark.slow
def test_a_link_outlasts_publishing_and_says_if_its_figures_have_not(
    polyglot, reader, publish_quickly, db, tmp_path
):
    same, changed = (
        page(reader, "/ensemble", ensemble=name).xpath(f"{CITATIONS}/a/@href")[0]
        for name in ("deu-dim8-subsample0", "hin-longer")
    )
    shutil.copy(polyglot, db)
    shutil.copytree(f"{polyglot}.files", f"{db}.files")
    wordstab.train("hin", name="hin-longer", runs=4, dim=8, subsample=0, epochs=40, jobs=1, db=db)
    with served(publish_quickly(tmp_path / "site", ensemble=["deu*", "hin-l*"], db=db)) as client:
        assert page(client, same).xpath("//details[@open]/p/@class") == ["citation"]
        assert page(client, changed).xpath("//details[@open]/p/@class") == ["warning", "citation"]
