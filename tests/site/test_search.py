import sqlite3
from contextlib import closing
from random import Random

import pytest

import wordstab
from wordstab.publish.marking import token_spans
from wordstab.publish.skeleton.plugins.wordstab_search import slips

from visiting import page, texts

ENGLISH, GERMAN = "eng-dim8-subsample0", "deu-dim8-subsample0"


@pytest.mark.parametrize("ensemble", ["", ENGLISH])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(("recieve", "receive"), ("fredom", "freedom"), ("Freeedom", "freedom")),
        *(
            ("erceive", "receive"),
            ("receivr", "receive"),
            ("teh", "the"),
            ("frederik", "frederick"),
        ),
    ],
)
def test_a_misspelling_is_offered_its_word(reader, ensemble, typed, meant):
    html = page(reader, "/search", q=typed, ensemble=ensemble)
    assert texts(html, "//*[@id='near']/a")[0] == meant
    assert not html.xpath("//*[@id='rare']")


def test_slips_agree_with_duckdb_for_one_slip(trained_original):
    random = Random(0)
    pairs = [
        ["".join(random.choices("abc", k=random.randint(1, 5))) for _ in "ab"] for _ in range(500)
    ]
    sql = "select damerau_levenshtein(pair[1], pair[2]) from (select unnest(?) as pair)"
    distances = wordstab.query(sql, [pairs], db=trained_original)[0].to_pylist()
    assert [slips(*pair) for pair in pairs] == [each if each < 2 else None for each in distances]


@pytest.mark.parametrize(
    ("typed", "word", "language"),
    [
        *(("WAR", "war", "English"), ("Won’t", "won't", "English"), ("IŞIK", "ışık", "Turkish")),
        *(("Gro\u0308ße", "größe", "German"), ("BÄREN", "bären", "German")),
        ("\u3000राम ", "राम", "Hindi"),
    ],
)
def test_capitals_and_keyboards_do_not_matter(reader, typed, word, language):
    html = page(reader, "/search", q=typed)
    assert texts(html, "//h1") == [word]
    assert texts(html, "//h1/following-sibling::p")[0].startswith(language)
    assert not html.xpath("//*[@id='respelled']")


def test_an_address_with_capitals_opens_the_word(reader):
    assert texts(page(reader, "/word", ensemble=ENGLISH, word="War"), "//h1") == ["war"]


def test_another_spelling_is_never_opened_silently(reader):
    html = page(reader, "/search", q="schôn")
    assert texts(html, "//h1") == ["schon"]
    assert "You asked for “schôn”" in texts(html, "//*[@id='respelled']")[0]
    html = page(reader, "/search", q="baren")
    assert texts(html, "//h1") + texts(html, "//*[@id='alike']/a") == ["baren", "bären"]
    forged = page(reader, "/word", ensemble=GERMAN, word="schon", typed="any text")
    assert not forged.xpath("//*[@id='respelled']")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/search?q=", 200),
        (f"/search?ensemble={GERMAN}&q=", 200),
        (f"/word?ensemble={GERMAN}&word=", 404),
    ],
)
def test_a_rare_word_gets_its_count_and_the_threshold(reader, path, status):
    html = page(reader, f"{path}Schön", status)
    assert texts(html, "//*[@id='rare']/p") == [
        "“schön” occurs 2 times in deu (German), and a word needs 5 uses to be learned."
    ]
    assert texts(html, "//*[@id='choices']//th/a") == ["schon"]


@pytest.mark.parametrize("path", ["/search?q=神", "/word?word=神"])
def test_a_word_of_several_languages_opens_none_unasked(reader, path):
    html = page(reader, path)
    languages = texts(html, "//*[@id='choices']//td[1]")
    assert sorted(languages) == ["Japanese", "Mandarin Chinese"]
    html = page(reader, html.xpath("//*[@id='choices']//th/a/@href")[0])
    assert texts(html, "//h1/following-sibling::p")[0].startswith(languages[0])
    assert texts(html, "//*[@id='other-languages']/a") == languages[1:]
    assert languages[0] in texts(page(reader, html.xpath("//*[@class='kind']/a/@href")[0]), "//dd")


@pytest.mark.parametrize(
    ("typed", "highlighted"),
    [
        ("राम", "[राम] ने रामायण में रामू को देखा और [राम] हँसे।"),
        ("说", "神[说]要有光，精神就好，神看光是好的。"),
        ("won't", "We receive freedom, and Frederick [won’t] die in the War."),
        ("insan", "IŞIK geldi ve [İnsan] onu çok iyi gördü."),
    ],
)
def test_sentences_highlight_the_corpuss_own_tokens(reader, typed, highlighted):
    (quoted, *_) = page(reader, "/search", q=typed).xpath("//blockquote/p")
    marks = [f"[{each.text}]{each.tail or ''}" for each in quoted]
    assert "".join([quoted.text or "", *marks]) == highlighted


def test_a_character_is_not_highlighted_inside_a_longer_word(polyglot_site):
    with closing(sqlite3.connect(polyglot_site / "wordstab.db")) as connection:
        sql = "select distinct marks from example_sentences where corpus = 'cmn' and word = '神'"
        assert connection.execute(sql).fetchall() == [("[[0, 1], [11, 12]]",)]


def test_a_lemma_is_placed_on_its_form():
    sentence = "Because the mice were here, we left."
    spans = token_spans(sentence, ["because", "the", "mouse", "be", "here", "we", "leave"])
    assert [sentence[slice(*each)] for each in spans[2:4] + spans[-1:]] == ["mice", "were", "left"]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        *(("Église", "eglise"), ("cœur", "coeur"), ("« Cœur »", "coeur")),
        *((f"{a}Freedom{b}", "freedom") for a, b in ('""', "“”", "‘’", "„“", "«»", "「」")),
    ],
)
def test_ligatures_and_quotation_marks_do_not_hide_a_word(reader, typed, word):
    assert texts(page(reader, "/search", q=typed), "//h1") == [word]


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("self-government", ["self", "government"]),
        ("droits civils", ["droits", "civils"]),
        ("the freedom, the zebra", ["the", "freedom"]),
        ("说精神", ["说", "精神"]),
    ],
)
def test_a_phrase_or_a_compound_is_offered_its_parts(reader, typed, parts):
    assert texts(page(reader, "/search", q=typed), "//*[@id='within']/a") == parts


def test_a_rare_word_is_found_without_its_accent(reader):
    assert "“bonjour” occurs 2" in texts(page(reader, "/search", q="Bonjoùr"), "//*[@id='rare']")[0]


@pytest.mark.parametrize(("typed", "tag"), [("说", "zh"), ("insan", "tr"), ("राम", "hi")])
def test_words_and_sentences_declare_their_language(reader, typed, tag):
    html = page(reader, "/search", q=typed)
    for path in ("//h1", "//blockquote/p", "//*[@id='runs']//td/a"):
        assert {each.get("lang") for each in html.xpath(path)} == {tag}
