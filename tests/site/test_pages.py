import re
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import pytest

import wordstab
from wordstab.publish import building
from wordstab.publish.charts.registry import CHARTS
from wordstab.publish.skeleton.plugins.wordstab_drawing import stability_bands
from wordstab.publish.skeleton.plugins.wordstab_wording import setup_name

from visiting import csv_rows, page, texts


def test_a_page_opens_with_the_words_of_its_command(study, client):
    sets = (f"t{topic}w{first},t{topic}w{first + 1}" for first in (0, 2) for topic in (0, 1))
    leaning = wordstab.association("open", *sets, name="leaning", db=study.db)
    for result, path, address in [
        (wordstab.word("open", "t1w3", db=study.db), "/word", {"ensemble": "open", "word": "t1w3"}),
        (wordstab.analyze_words("open", db=study.db), "/ensemble", {"ensemble": "open"}),
        (wordstab.analyze_pairs("both", db=study.db), "/study", {"study": "both"}),
        (leaning, "/association", {"association": "leaning"}),
    ]:
        finding = next(block for block in result.blocks() if isinstance(block, str))
        shown = texts(page(client, path, **address), "//main")[0]
        assert finding in shown.replace("\N{MINUS SIGN}", "-")


def test_a_word_page_shows_what_the_runs_hold(study, client):
    sql = "select * from neighbors where ensemble = 'open' and word = 't1w3' and rank <= 10"
    rows = wordstab.query(f"{sql} order by rank, run", db=study.db).to_pylist()
    lists = [{row["neighbor"] for row in rows if row["run"] == run} for run in (1, 2, 3)]
    stability = sum(len(a & b) for a, b in combinations(lists, 2)) / 30
    html = page(client, "/word", ensemble="open", word="t1w3")
    assert texts(html, "//*[@id='stability']") == [f"{stability:.0%}"]
    assert texts(html, "//*[@id='runs']//td") == [row["neighbor"] for row in rows]
    assert set(texts(html, "//td[@class='in-all']")) == set.intersection(*lists)
    assert set(texts(html, "//*[@class='firm']//a")) == set.intersection(*lists)
    others = {"secret", "secret-window", "secret-batches"}
    assert set(texts(html, "//*[@id='elsewhere']//tbody//th")) == others
    assert set(texts(html, "//blockquote//mark")) == {"t1w3"}


def test_a_word_is_placed_among_words_of_like_frequency(study, client):
    rows = wordstab.query(
        "select word, stability, frequency from stabilities join word_features using (word) "
        "where ensemble = 'open' and corpus = 'open' and k = 10 order by stability, word",
        db=study.db,
    ).to_pylist()
    it = rows[60]
    like = [row for row in rows if row["frequency"].bit_length() == it["frequency"].bit_length()]
    below = sum(row["stability"] < it["stability"] for row in like) / (len(like) - 1)
    html = page(client, "/word", ensemble="open", word=it["word"])
    assert f"than {below:.0%} of the {len(like) - 1} other words" in texts(html, "//main")[0]
    html = page(client, "/ensemble", ensemble="open")
    assert texts(html, "//*[@id='least-stable']//td")[0] == f"{rows[0]['stability']:.0%}"
    assert texts(html, "//*[@id='most-stable']//td")[0] == f"{rows[-1]['stability']:.0%}"


def test_any_word_stays_text_and_is_found(study, client):
    for word in study.odd_words:
        html = page(client, "/search", q=word, ensemble=study.odd_name)
        assert texts(html, "//h1") == [word]
        assert html.xpath("//*[@id='stability']") and not html.xpath("//main//script | //b")
        assert texts(html, "//a[@class='name']") == ["Words & <i>more</i>"]
        link = html.xpath("//*[@id='runs']//td/a")[0]
        assert texts(page(client, link.get("href")), "//h1") == [link.text_content()]


@pytest.mark.parametrize(
    ("typed", "heading"), [(" New York ", "new york"), ("שָׁלוֹם", "שלום"), ("ECOLE", "Search")]
)
def test_search_ignores_case_and_accents_unless_that_is_ambiguous(client, typed, heading):
    assert texts(page(client, "/search", q=typed), "//h1") == [heading]


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/word?ensemble=open&word=007", 404, "does not have the word"),
        ("/word?ensemble=single&word=007", 200, "has one run"),
        ("/word?ensemble=moved&word=007&k=5", 200, "of its 5 nearest"),
        ("/word?ensemble=moved&word=007&k=x", 200, "of its 10 nearest"),
        ("/word?ensemble=gone&word=007", 404, "no ensemble “gone”"),
        ("/search?ensemble=gone&q=007", 404, "no ensemble “gone”"),
        ("/comparison?a=moved&b=<b>../a%26b=$x$ 100%25&page=x", 200, "1 $x$"),
        ("/encoder?paraphrases=made&encoder=stand/in", 200, "a phrase’s is the mean of its words’"),
        ("/encoder?paraphrases=made&encoder=stand/in%2Bspecial-tokens", 200, "[CLS] and [SEP]"),
        ("/wordstab/stabilities?ensemble=open&k=10", 200, "120 rows where ensemble"),
        ("/robots.txt", 404, "Not found"),
        ("/a/b/c/d", 404, "Not found"),
        ("/word", 200, "Search"),
        ("/search?q=t1w3x", 200, "Did you mean t1w3"),
        ("/ensemble?ensemble=secret", 200, "wordstab analyze words secret"),
        ("/ensemble?ensemble=single", 200, "wordstab ingest vectors"),
        ("/ensemble?ensemble=secret-batches", 200, "Epochs 5 Batches 2"),
        ("/encoder?paraphrases=made&encoder=gone", 404, "no encoding"),
        ("/comparison?a=open&b=secret", 404, "no comparison"),
        ("/study?study=gone", 404, "no study"),
        ("/languages?study=both", 404, "not a study of two or more languages"),
        ("/languages?feature=26A", 200, "Value 1 10 11% Value 2 10 21%"),
    ],
)
def test_pages_say_what_they_have_or_why_not(client, path, status, message):
    html = page(client, path, status)
    assert message in " ".join(" ".join(html.xpath("//main//text()")).split())


def test_a_word_that_some_runs_lack_still_has_a_page(study, client):
    html = page(client, "/word", ensemble=study.odd_name, word="sometimes")
    assert "in only 3 of the 4 runs" in texts(html, "//main")[0]


def test_a_comparison_leads_with_the_planted_change(study, client):
    html = page(client, "/comparison", a=study.odd_name, b="moved")
    assert texts(html, "//*[@id='words']//tbody//th")[0] == "$x$"
    assert "$x$" in texts(html, "//*[@id='changes']//text")
    html = page(client, html.xpath("//*[@id='words']//tbody//th/a/@href")[0])
    assert "changed more than noise explains" in texts(html, "//*[@id='changes']")[0]


def test_a_comparisons_pages_and_file_have_every_word_in_one_order(study, client):
    html, listed = page(client, "/comparison", a=study.odd_name, b="moved"), []
    file = html.xpath("//*[@id='words']//*[@class='sources']/a[2]/@href")[0]
    while True:
        listed += texts(html, "//*[@id='words']//tbody//th/a")
        if not (following := html.xpath("//a[@rel='next']/@href")):
            break
        html = page(client, following[0])
    assert sorted(listed) == sorted([*study.odd_words, *(f"w{number}" for number in range(100))])
    assert [row["word"] for row in csv_rows(client, f"{file}&_exact=on")] == listed

    def found(letters):
        return page(client, "/comparison", a=study.odd_name, b="moved", q=letters)

    rows = "//*[@id='words']//tbody/tr"
    assert texts(found("W1"), f"{rows}/th/a") == ["w1", *(w for w in listed if w[:2] == "w1" != w)]
    assert texts(found("中"), f"{rows}/td[1]") == [str(listed.index("中文") + 1)]
    assert "is not in this comparison" in texts(found("sometimes"), "//*[@id='unlisted']")[0]
    assert texts(found("new yrok"), "//*[@id='unlisted']/a") == ["new york"]


def test_no_list_of_neighbours_is_cut_short(study, client):
    sql = "from comparisons where word = '$x$' and k = 10"
    (row,) = wordstab.query(sql, db=study.db).to_pylist()
    html = page(client, "/comparison", a=study.odd_name, b="moved")
    assert len(row["lost"]) > 6
    assert texts(html, "//tbody/tr[1]/td[@data-heading='Lost']//a") == row["lost"]
    sql = "from consensus_neighbors where word = '007' and k = 10 and ensemble = 'moved'"
    agreed = wordstab.query(f"{sql} and support > 0.5", db=study.db)["neighbor"].to_pylist()
    html = page(client, "/word", ensemble=study.odd_name, word="007")
    assert len(agreed) > 6
    assert sorted(texts(html, "//*[@id='elsewhere']//tbody/tr[1]/td//a")) == sorted(agreed)


def test_all_of_a_words_ensembles_come_in_the_order_of_its_page(client):
    shown = texts(
        page(client, "/word", ensemble="open", word="t1w3"), "//*[@id='elsewhere']//tbody//th"
    )
    rows = csv_rows(client, "/wordstab/word-everywhere.csv", word="t1w3", k=10)
    assert [row["ensemble"] for row in rows if row["ensemble"] != "open"] == shown


def test_a_study_shows_its_tests_of_settings(study, client):
    sql = "from setting_effects where study = 'both' order by loss desc"
    rows = wordstab.query(sql, db=study.db).to_pylist()
    html = page(client, "/study", study="both")
    costs = [each.split()[0] for each in texts(html, "//*[@id='setting-tests']//tbody//td[4]")]
    assert costs == [f"{100 * row['loss']:.1f}".replace("-", "−") for row in rows]
    assert "window: 5 → 2" in texts(html, "//*[@id='setting-tests']//tbody//th")


def test_zones_are_shown_with_how_far_the_runs_agree(study, client):
    (agreement,) = wordstab.query("select adjusted_rand from zone_summary", db=study.db)[0]
    html = page(client, "/ensemble", ensemble="open")
    assert texts(html, "//*[@id='zones']/p/strong") == [f"{agreement.as_py():.2f}"]


def test_saved_questions_open_on_what_the_visitor_was_reading(reader):
    def asked_about(path):
        catalog = page(reader, page(reader, path).xpath("//nav/a[. = 'Data']/@href")[0])
        link = catalog.xpath("//*[@class='questions']//a[contains(@href, '/stable-')]/@href")[0]
        return set(texts(page(reader, link), "//td[@class='col-ensemble']"))

    assert asked_about("/") == {"eng-dim8-subsample0"}
    assert asked_about("/ensemble?ensemble=hin-longer") == {"hin-longer"}


def test_the_menu_has_what_the_site_has_and_the_guide_every_term(client, reader):
    assert "Encoders" in texts(page(client, "/"), "//nav/a")
    assert "Encoders" not in texts(page(reader, "/"), "//nav/a")
    folder = Path(building.__file__).parent / "skeleton" / "templates"
    sources = "".join(path.read_text(encoding="utf-8") for path in folder.iterdir())
    terms = set(re.findall(r'term\((?:[^{}]*?, )?"(\w+)"\) }}', sources))
    assert len(terms) > 10
    assert terms <= set(page(client, "/guide").xpath("//dl/div/@id"))


def test_a_study_lists_its_ensembles_scores(study, client):
    sql = "select ensemble, avg(score) as score from task_scores where benchmark = 'rated'"
    rows = wordstab.query(f"{sql} group by all order by all", db=study.db).to_pylist()
    shown = [f"{row['score']:.3f}".replace("-", "−") for row in rows]
    html = page(client, "/study", study="both")
    assert texts(html, "//*[@id='scores']//tbody//th") == [row["ensemble"] for row in rows]
    assert texts(html, "//*[@id='scores']//td[2]") == shown
    best = max(range(3), key=lambda place: rows[place]["score"])
    assert texts(html, "//*[@id='scores']//td[2][contains(@class, 'best')]") == [shown[best]]


def test_a_study_of_languages_suggests_no_command_that_would_refuse_it(client):
    assert not page(client, "/study", study="tongues").xpath("//code")


def test_an_encoder_leads_with_its_best_layer(study, client):
    sql = "from paraphrase_correlations where length_group = 'all' order by spearman desc"
    rows = wordstab.query(sql, db=study.db).to_pylist()
    best = next(row for row in rows if row["layer"] is not None)
    figure = f"{best['spearman']:.2f}".replace("-", "−")
    html = page(client, page(client, "/").xpath("//a[starts-with(@href, '/encoder?')]/@href")[0])
    assert texts(html, "//strong")[0] == f"layer {best['layer']}, with a correlation of {figure}"
    assert texts(html, "//*[@id='ratings']//tbody//th")[-2:] == ["All layers", "open"]


def test_every_link_to_sql_and_data_works_and_has_rows(study, client):
    paths = [
        *("/", "/studies", "/languages", "/study?study=both", "/ensemble?ensemble=open"),
        *("/word?ensemble=open&word=t1w3", "/word?ensemble=moved&word=007"),
        *("/encoder?paraphrases=made&encoder=stand/in", "/axes", "/axis?axis=odd/axis"),
        *("/similarities", "/similarity?similarity=odd/pair"),
        *("/associations", "/association?association=leaning"),
        f"/comparison?{urlencode({'a': study.odd_name, 'b': 'moved'})}",
    ]
    pages = [page(client, path) for path in paths]
    drawn = {name for html in pages for name in html.xpath("//figure[.//svg]/@id")}
    elsewhere = {"neighbors", "releases", "senses", "contrast", "contrast-word", "timeline"}
    assert CHARTS.keys() - drawn - elsewhere == {"algorithms", "gender", "tuning-shift"}
    links = [html.xpath("//*[@class='sources']/a[2]/@href") for html in pages]
    assert all(links)
    for link in {link for some in links for link in some}:
        assert csv_rows(client, link), link


def test_every_table_and_saved_query_opens(client):
    catalog = page(client, "/wordstab")
    for link in catalog.xpath("//*[@class='questions']//a/@href"):
        assert page(client, link).xpath("//tbody/tr"), link
    tables = catalog.xpath("//*[@class='relations']//a/@href")
    assert len(tables) > 50
    for link in tables:
        html = page(client, link, _size=2)
        assert html.xpath("//*[@class='column-descriptions']/dd"), link
        assert not html.xpath("//*[@class='facets-timed-out']"), link


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("delete from stabilities", "must be a SELECT"),
        ("with x as (select 1) delete from stabilities", "readonly"),
        ("attach 'other.db' as other", "must be a SELECT"),
        ("select readfile('metadata.json')", "no such function"),
        ("select load_extension('nothing')", "not authorized"),
        ("with n(i) as (select 1 union all select i from n) select max(i) from n", "too long"),
    ],
)
def test_visitors_sql_only_reads_the_site(client, sql, message):
    response = client.get("/wordstab.json", params={"sql": sql, "_timelimit": 200})
    assert response.status_code == 400
    assert message in response.text


@pytest.mark.parametrize(("runs", "k"), [(2, 10), (3, 5), (3, 10), (3, 25), (5, 10), (7, 10)])
def test_evenly_spread_stabilities_give_a_flat_histogram(runs, k):
    steps = k * len(list(combinations(range(runs), 2)))
    rows = [{"stability": shared / steps, "words": 1} for shared in range(steps + 1)]
    bands = stability_bands(rows, runs, k)
    assert len({band["words"] for band in bands[:-1]}) == 1 and 10 <= len(bands) <= 20
    assert sum(band["words"] for band in bands) == len(rows) and bands[-1]["max_stability"] == 1


def test_one_of_a_thing_is_singular():
    assert setup_name("cbow, dim 300, epochs 1") == "CBOW, 300 dimensions, 1 epoch"


def test_the_longer_lists_have_the_rarer_words(client):
    link = page(client, "/ensemble", ensemble="open").xpath("//a[. = 'least']/@href")[0]
    assert len(page(client, link).xpath("//tbody/tr")) == 120 and "at_least=1&" in link


def test_a_changed_words_link_lands_on_the_lists_behind_lost_and_gained(study, client):
    html = page(client, "/comparison", a=study.odd_name, b="moved")
    link = html.xpath("//*[@id='words']//tbody//th/a/@href")[0]
    (block,) = page(client, link).xpath("//*[@id=$name]", name=link.partition("#")[2])
    lost, gained, _ = (set(texts(each, ".//a")) for each in block.xpath(".//dd"))
    sql = "from consensus_neighbors where word = '$x$' and k = 10 and ensemble = 'moved'"
    shares = {
        row["neighbor"]: f"{row['support']:.0%}"
        for row in wordstab.query(sql, db=study.db).to_pylist()
    }
    before, after = (
        dict(zip(texts(each, ".//th"), texts(each, ".//td"), strict=True))
        for each in block.xpath(".//tbody")
    )
    assert lost and gained and lost <= before.keys() and gained <= after.keys()
    assert after.items() <= shares.items()


def test_a_long_list_has_numbered_pages(study, client):
    html = page(client, "/comparison", a=study.odd_name, b="moved")
    assert texts(html, "//*[@class='pager']/*") == ["1", "2", "3", "…", "5", "Next →"]
    html = page(client, html.xpath("//*[@class='pager']/a[. = '5']/@href")[0])
    assert texts(html, "//*[@id='words']//tbody/tr/td[1]") == ["121", "122"]
    assert texts(html, "//*[@class='pager']/*") == ["← Previous", "1", "…", "3", "4", "5"]
