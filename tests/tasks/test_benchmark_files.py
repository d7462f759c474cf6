import pytest

import wordstab
from wordstab import ConflictError, InputError

PAIRS = [("null", "007", 1.5), ("café", "Tiger", 7.25), ("new york", "city", 3.0), ("a", "b", 2.0)]
TEXTS = [(f"some words, number {i}", "ab"[i % 2]) for i in range(10)]


def lines(template, rows):
    return "".join(template.format(*row) + "\n" for row in rows)


@pytest.fixture
def items(rows):
    query = """
        select words, other_words, rating, label, tags, is_test
        from store.benchmark_items join store.benchmarks using (benchmark_id)
        where benchmark = ? order by item
    """
    return lambda name: [tuple(row.values()) for row in rows(query, name)]


@pytest.mark.parametrize(
    "content",
    [
        lines("{}\t{}\t{}", PAIRS),
        lines("{}\t{}\t{}\r", PAIRS).encode("utf-16"),
        "# A title\n# Word 1\tWord 2\tHuman (mean)\n" + lines("{}\t{}\t{}\n", PAIRS),
        "My ratings;;\nWORD1;WORD2;SCORE\n" + lines("{};{};{}", PAIRS).replace(".", ","),
        "id,similarity,word_a,word_b\n" + lines("1,{2},{0},{1}", PAIRS),
    ],
    ids=["plain", "utf-16", "comments", "excel", "reordered"],
)
def test_word_pairs_however_saved(ingest, items, content):
    assert ingest("pairs", {"pairs.txt": content}, replace=True)["task"] == "word-similarity"
    assert [each[:3] for each in items("pairs")] == [([a], [b], score) for a, b, score in PAIRS]


def test_sts_keeps_quotes_and_longer_rows_and_scores_the_test_split(ingest, items):
    row = 'news\tMSRpar\t2012test\t0001\t{}\t"Open quote\tIt is.{}'
    test = lines(row, [(1.0, ""), (2.0, ""), (3.0, "\tsource\tsource")])
    files = {"sts-test.csv": test, "sts-train.csv": lines(row, [(5.0, "")]), "readme.txt": "Hello"}
    assert ingest("sts", files)["task"] == "sentence-similarity"
    expected = [(['"', "Open", "quote"], ["It", "is", "."], score) for score in (1, 2, 3)]
    assert [each[:3] for each in items("sts")] == expected


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "Text,Label\n" + lines('"{}",{}', TEXTS)},
        {"a.csv": "kind;words\n" + lines("{1};{0}", TEXTS)},
        {"a.tsv": lines("{1}\t{0}", TEXTS).replace("a", "A", 2)},
        {"a.txt": lines("__label__{1} {0}", TEXTS)},
        {"a.txt": lines("{}", TEXTS[::2]), "b.txt": lines("{}", TEXTS[1::2])},
        {f"{label}/{i}.txt": text for i, (text, label) in enumerate(TEXTS)},
    ],
    ids=["header", "own header", "no header", "fasttext", "file a class", "folder a class"],
)
def test_labelled_texts_however_laid_out(ingest, items, files):
    row = ingest("texts", files, replace=True)
    assert (row["train_items"], row["test_items"], row["labels"]) == (8, 2, 2)
    expected = [(text.replace(",", " ,").split(), label) for text, label in TEXTS]
    assert sorted((each[0], each[3]) for each in items("texts")) == expected


def test_sentences_need_no_spaces(ingest):
    files = {
        "a.tsv": "我们今天去学校\t他们明天去公园\t1\n我喜欢吃新鲜的苹果\t我喜欢吃很多水果\t4\n"
    }
    assert ingest("chinese", files)["task"] == "sentence-similarity"


def test_ag_news_has_a_title_and_a_damaged_body(ingest, items):
    body = [(i % 2 + 1, i, r"It #39;s a long\body") for i in range(10)]
    ingest("ag", {"test.csv": lines('"{}","No {}","{}"', body)})
    assert (["No", "3", "It's", "a", "long", "body"], "2") in [(e[0], e[3]) for e in items("ag")]


def test_a_treebanks_held_out_sentences_are_never_trained_on(ingest, items, conllu):
    one, two, dev, test, other = ([(word, "NOUN"), ("#", "PUNCT")] for word in "ABCDE")
    files = {
        "all.conllu": f"# newdoc id = email-1\n{conllu([one, two, dev, test])}"
        f"# newdoc id = blog-1\n{conllu([other])}",
        "x-dev.conllu": f"# newdoc id = email-1\n{conllu([dev])}",
        "x-test.conllu": f"# newdoc id = email-1\n{conllu([test])}",
    }
    ingest("ud", files, document_ids="email*")
    found = [(each[0][0], each[5]) for each in items("ud")]
    assert found == [("A", False), ("B", False), ("D", True)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": ""}, "is empty"),
        ({"a.txt": "a\tb\t1\nc\td\t2\ne\tf\tn/a\ng\th\t4\n"}, "line 3: the rating 'n/a'"),
        ({"a.txt": "a\tb\tn/a\nc\td\t2\ne\tf\t3\n"}, "line 1: the rating 'n/a'"),
        ({"a.txt": "a\tb\t#DIV/0!\nc\td\t2\ne\tf\t3\n"}, "line 1: the rating '#DIV/0!'"),
        (
            {"a.txt": "g\tf\t2012\t1\t2,5\ta b\tc d\n" * 2 + "Total\t\t\t2\t5\t\t\n"},
            "line 3: lacks",
        ),
        ({"a.txt": "a\tb\t1\nc\t\t2\ne\tf\t3\n"}, "line 2: column2 is empty"),
        ({"a.txt": "a\tb\t1\t2\nc\td\t2\t3\n"}, "--rating-column"),
        ({"a.txt": "a\tb\t1\nc\td\t1\n"}, "all ratings are equal"),
        ({"a.txt": "a b 1\nc d 2\n", "b.txt": "a b 10\nc d 20\n"}, "different scales"),
        ({"a.txt": "__label__a one\n__label__b two\n"}, "five texts"),
        ({"a.txt": "".join(f"__label__{n // 5} text {n}\n" for n in range(5005))}, "1,001 labels"),
        ({"a.conllu": "1\ta" + "\t_" * 8 + "\n"}, "without a universal tag"),
    ],
)
def test_bad_files_are_refused_and_nothing_is_stored(ingest, items, files, message):
    with pytest.raises(InputError, match=message):
        ingest("bad", files)
    assert not items("bad")


def test_a_name_stands_for_its_content(ingest):
    files = {"a.txt": "a b 1\nc d 2\n"}
    assert ingest("named", files) == ingest("named", files)
    with pytest.raises(ConflictError, match="--replace"):
        ingest("named", {"a.txt": "a b 1\nc d 3\n"})


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("word-similarity/EN-WS-353-ALL.txt", ("word-similarity", 353, None)),
        ("stsbenchmark/sts-test.csv", ("sentence-similarity", 1379, None)),
        ("sick/SICK_trial.txt", ("sentence-similarity", 500, None)),
        ("human-activity", ("sentence-similarity", 1000, None)),
        ("classification/qc.zip", ("classification", 500, 6)),
    ],
)
def test_published_sets_have_their_published_sizes(real_data, db, path, expected):
    row = wordstab.ingest_benchmark(path, real_data / "benchmarks" / path, db=db)
    assert (row["task"], row["test_items"], row["labels"]) == expected
