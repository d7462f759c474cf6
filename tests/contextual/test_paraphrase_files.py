import json

import pytest

import wordstab
from wordstab import InputError
from wordstab.ingest.paraphrases import sets

RULE = "[NP] ||| {} ||| {} ||| PPDB2.0Score=4.5 -logp(e1|e2,LHS)=2 MVLSASim=NA ||| {} ||| Other\n"
ALIGNED = "0:0\ta b\tN/A\tc d\tN/A\t1\t1\t1-1 0-0\t{}\t\t \n"
LINKED = {"phrase_a": "a b", "phrase_b": "c d", "links": [[0, 0], [1, 1]]}


@pytest.fixture
def pairs(rows):
    def stored(name):
        found = rows(
            """
            select * exclude (paraphrase_set_id, pair) from store.paraphrase_pairs
            semi join (from store.paraphrase_sets where paraphrases = ?) using (paraphrase_set_id)
            order by pair
            """,
            name,
        )
        return [{key: value for key, value in row.items() if value is not None} for row in found]

    return stored


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            RULE.format("[NN,1] of", "[NN,1] 's", "1-1") + RULE.format("a b", "c d", "0-0 1-1"),
            [LINKED | {"ppdb_score": 4.5}],
        ),
        (
            '4.0\t[NP]\t" the\t-lrb- null\t3.0,5.0\n1.5\t[CD]\t007\tends "\t1.0,2.0\n',
            [
                {"phrase_a": '" the', "phrase_b": "( null", "rating": 4},
                {"phrase_a": "007", "phrase_b": 'ends "', "rating": 1.5},
            ],
        ),
        (
            '\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n0\t1\t2\t"Yes," I say.\tNo.\r\n',
            [{"phrase_a": '"Yes," I say.', "phrase_b": "No.", "is_paraphrase": False}],
        ),
        (
            ALIGNED.format("") + ALIGNED.format("0-1") * 2,
            [LINKED, *[LINKED | {"possible_links": [[0, 1]]}] * 2],
        ),
        (
            "quality,text1,text2\n1.0,a,b\n",
            [{"phrase_a": "a", "phrase_b": "b", "is_paraphrase": True}],
        ),
        ("text1,text2\ncafe\u0301,b\n", [{"phrase_a": "caf\u00e9", "phrase_b": "b"}]),
        (json.dumps([{"source": "a b", "target": "c d", "sureAlign": "0-0 1-1"}]), [LINKED]),
        ("Title\nSource;Target;Rating;Links\n\na  b;c d;2,5;0-0 1-1\n", [LINKED | {"rating": 2.5}]),
    ],
    ids=["ppdb rules", "ppdb ratings", "mrpc", "multimwa", "pandas", "nfd", "jacana", "table"],
)
def test_formats(ingest, pairs, content, expected):
    ingest("format", content, replace=True)
    assert pairs("format") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RULE.format("a", "b", "0-1"), "line 1: the link '0-1' does not fit"),
        (RULE.format("a", "b", "0-0") + "[NP] ||| a", "line 2: has 2 fields"),
        (RULE.format("a " * 1001, "b", ""), "1 to 1,000 words"),
        ('[{"source": "a"}]', "pair 1: needs source and target"),
        ('[{"source": ', "is not JSON"),
        ("quality,text1,text2\nmaybe,a,b\n", "line 2: quality is 'maybe'"),
        ("one column\nalone\n", "--text-column"),
    ],
)
def test_bad_files_are_refused(ingest, pairs, content, message):
    with pytest.raises(InputError, match=message):
        ingest("bad", content)
    assert not pairs("bad")


def test_too_many_pairs_are_refused(ingest, monkeypatch):
    monkeypatch.setattr(sets, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="over 2 pairs; draw some with --sample"):
        ingest("many", RULE.format("a", "b", "0-0") * 3)


def test_a_sample_comes_from_all_through_the_long_pairs(ingest, pairs):
    rules = "".join(RULE.format(f"{i}" + " x" * (i % 2), "y", "0-0") for i in range(400))
    ingest("sample", rules, sample=40, min_words=2)
    numbers = [int(pair["phrase_a"].removesuffix(" x")) for pair in pairs("sample")]
    assert len(set(numbers)) == 40 and all(number % 2 for number in numbers)
    assert 140 < sum(numbers) / 40 < 260


@pytest.mark.parametrize(
    ("path", "size"),
    [
        ("ppdb-human-labels/ppdb-sample.tsv", 26_456),
        ("ppdb2-lines", 100),
        ("mrpc/msr-para-test.tsv", 1725),
        ("multimwa/mtref-test.tsv", 800),
        ("edinburgh/gold.test.sure.json.gz", 306),
    ],
)
def test_published_sets_have_their_published_sizes(real_data, db, path, size):
    assert (
        wordstab.ingest_paraphrases(path, real_data / "paraphrases" / path, db=db)["pairs"] == size
    )
