import re
import shutil
import sqlite3
from contextlib import closing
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


def notices(client, link, status=200):
    html = page(client, link, status)
    found = {
        "withdrawn": html.xpath("//*[@id='withdrawn']"),
        "changed": html.xpath("//details[@open]/p[@class='warning']"),
        "open": html.xpath("//details[@open]"),
    }
    return {name for name, elements in found.items() if elements}


@pytest.mark.slow
def test_a_citation_never_opens_another_result(speeches, historian, publish_quickly, db, tmp_path):
    def cited(path, **arguments):
        return page(historian, path, **arguments).xpath(f"{CITATIONS}/a/@href")[0]

    dropped, kept = (cited("/word", contrast="quarters", word=it) for it in ("mouse", "t0w0"))
    deleted = cited("/timeline", timeline="days"), cited("/word", timeline="days", word="mouse")
    same = cited("/word", timeline="years", word="mouse")
    shutil.copy(speeches, db)
    shutil.copytree(f"{speeches}.files", f"{db}.files")
    wordstab.remove("days", db=db)
    again = {"name": "quarters", "replace": True, "jobs": 1, "db": db}
    wordstab.contrast("speeches", by="quarter", groups=["w", "z"], words="t0w0", **again)
    with served(publish_quickly(tmp_path / "site", db=db)) as client:
        assert notices(client, same) == {"open"}
        assert notices(client, kept) == {"open", "changed"}
        assert notices(client, dropped) == {"withdrawn"}
        html = page(client, dropped)
        assert texts(html, "//*[@id='untested']") == [
            "The contrast quarters does not have this word."
        ]
        assert not html.xpath("//*[@id='contrasts']//*[@class='use']")
        assert [notices(client, link, 404) for link in deleted] == [{"withdrawn"}] * 2


@pytest.mark.slow
def test_a_subset_says_which_cited_results_it_lacks(study, client, publish_quickly, tmp_path):
    own, axis, change = page(client, "/word", ensemble="moved", word="w7").xpath(
        f"{CITATIONS}/a/@href"
    )
    other = page(client, "/ensemble", ensemble="open").xpath(f"{CITATIONS}/a/@href")[0]
    with served(publish_quickly(tmp_path / "site", ensemble="moved", db=study.db)) as subset:
        assert notices(subset, own) == {"open"}
        assert notices(subset, axis) == notices(subset, change) == {"withdrawn"}
        assert notices(subset, other, 404) == {"withdrawn"}


def test_other_neighbours_are_a_change_and_other_wording_is_none(site, client, tmp_path):
    html = page(client, "/word", ensemble="open", word="t1w3")
    link, neighbor = html.xpath(f"{CITATIONS}/a/@href")[0], texts(html, "//*[@id='citable']//a")[0]
    unrelated = page(client, "/word", ensemble="open", word="t2w3").xpath(f"{CITATIONS}/a/@href")[0]
    folder = shutil.copytree(site, tmp_path / "site")
    wording = folder / "plugins" / "wordstab_sentences.py"
    wording.write_bytes(wording.read_bytes().replace(b"95% interval", b"19 times in 20,"))
    with closing(sqlite3.connect(folder / "wordstab.db")) as connection, connection:
        sql = "update neighbor_lists set neighbors = replace(neighbors, ?, ?) where word = 't1w3'"
        connection.execute(sql, [f'"{neighbor}"', '"t7w7"'])
    with served(folder) as later:
        assert "19 times in 20" in texts(page(later, unrelated), CITATIONS)[0]
        assert notices(later, unrelated) == {"open"}
        assert notices(later, link) == {"open", "changed"}
