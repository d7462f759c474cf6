import gzip
import json
import random
from itertools import islice

import conllu
import pyarrow
import pyarrow.parquet
import pytest

from wordstab.errors import InputError
from wordstab.options.reading import ReadingOptions

from small_corpora import read_corpus

RECORDS = [
    {"id": "007", "Text": 'He said "no, never". Then left.', "year": 1900},
    {"id": "null", "Text": "nan", "year": 1901},
]
TREEBANK = """# newdoc id = first
# text = "Dogs don't bark"
1 " " PUNCT _ _ 5 punct _ _
2 Dogs dog NOUN _ _ 5 nsubj _ _
3-4 don't _ _ _ _ _ _ _ _
3 do do AUX _ _ 5 aux _ _
4 n't not PART _ _ 5 advmod _ _
5 bark bark VERB _ _ 0 root _ _
5.1 loud loud ADV _ _ _ _ _ _

# newdoc
1 #tag _ _ _ _ _ _ _ _
"""
TREEBANK = "".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in TREEBANK.splitlines(True)
)
TEI = """<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><title>Header</title></teiHeader><text><front><p>Preface</p></front><body>
<head>One</head><p><persName>Ann</persName> was <hi>un</hi>able to <pb n="2"/>go<note>A note.</note>
 to<lb/>the mar
 <lb break="no"/>ket. <choice><sic>Teh</sic><corr>The</corr></choice> caf&eacute; shut.</p>
</body></text></TEI>"""
DUMP = """<mediawiki><siteinfo><namespace key="6">Datei</namespace></siteinfo>
<page><title>Dog</title><ns>0</ns><id>7</id><revision><id>99</id><text>{{Infobox|a=b}}
[[Datei:x.jpg|thumb|Caption]] '''Dogs''' are [[Mammal|mammal]]s.&lt;ref&gt;{{cite}} Book&lt;/ref&gt;
== Uses ==
{|
| cell
|}
[[Category:Pets]] [[de:Hund]]</text></revision></page>
<page><title>Dogs</title><ns>0</ns><redirect title="Dog"/><text>#WEITER [[Dog]]</text></page>
<page><title>Talk:Dog</title><ns>1</ns><text>Chatter</text></page></mediawiki>"""
EXTRACTED = '<doc id="7" url="u" title="A "B" &amp; C">\nTitle\n\nOne < two. Three.\n</doc>\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        documents = read_corpus([path], ReadingOptions(**options), None)
        return [(d.name, list(d.sentences), d.metadata) for d in documents]

    return read


def words(documents):
    return [" ".join(sentence.tokens) for _, sentences, _ in documents for sentence in sentences]


def parquet(records):
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), sink)
    return sink.getvalue().to_pybytes()


SAMPLES = {
    "a.csv": 'id,Text,year\n007,"He said ""no, never"". Then left.",1900\nnull,nan,1901\n',
    "a.tsv": 'id\tText\tyear\n007\tHe said "no, never". Then left.\t1900\nnull\tnan\t1901\n',
    "a.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "a.parquet": parquet(RECORDS),
    "a.parquet.gz": gzip.compress(parquet(RECORDS), mtime=0),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_records(read, name):
    documents = read(name, SAMPLES[name])
    assert words(documents) == ["he said no never", "then left", "nan"]
    assert [(name, metadata) for name, _, metadata in documents] == [
        ("007", {"id": "007", "year": "1900"}),
        ("null", {"id": "null", "year": "1901"}),
    ]
    assert words(read(name, SAMPLES[name], text_column="YEAR")) == ["1900", "1901"]
    with pytest.raises(InputError, match="from 'id', 'Text', 'year' with --text-column"):
        read(name, SAMPLES[name], text_column="body")


def test_the_text_column_must_be_obvious(read):
    assert words(read("a.csv", "who,speech\nAnn Lee,We shall go far\n")) == ["we shall go far"]
    with pytest.raises(InputError, match="no obvious text column; choose from 'q', 'a'"):
        read("a.csv", "q,a\nWhere do we go now,We shall go far\n")


def test_json_oddities(read):
    lines = '{"text": null}\n{"text": "cut \\ud83d", "meta": {"n": 1e3, "ok": true}, "x": [1]}'
    [(name, [sentence], metadata)] = read("data", lines)
    assert (name, sentence.text) == ("data:2", "cut ?")
    assert metadata == {"meta_n": "1e3", "meta_ok": "true"}


def test_conllu(read):
    (name, [parsed], _), (_, [bare], _) = read("a.txt", TREEBANK)
    assert name == "first"
    assert parsed == (
        '"Dogs don\'t bark"',
        ["dogs", "do", "n't", "bark"],
        ["NOUN", "AUX", "PART", "VERB"],
        [4, 4, 4, 0],
        ["nsubj", "aux", "advmod", "root"],
    )
    assert bare == ("#tag", ["#tag"], None, None, None)
    assert words(read("a.conllu", TREEBANK, unit="lemma")) == ["dog do not bark", "#tag"]
    assert words(read("a.conllu", TREEBANK, unit="lemma-pos"))[0].startswith("noun#dog aux#do")
    with pytest.raises(InputError, match="needs CoNLL-U"):
        read("a.txt", "Plain words.", unit="lemma-pos")


@pytest.mark.parametrize("length", [5, 60, 2500])
def test_heads_still_point_at_the_same_words(read, length):
    rng = random.Random(length)
    forms = [f"w{i}" if i == 0 or rng.random() < 0.8 else "," for i in range(length)]
    heads = [rng.randint(0, length) for _ in forms]
    lines = [f"{i + 1}\t{forms[i]}\t_\tX\t_\t_\t{heads[i]}\tdep\t_\t_\n" for i in range(length)]
    [(_, sentences, _)] = read("a.conllu", "".join(lines))
    assert [token for s in sentences for token in s.tokens] == [f for f in forms if f != ","]
    for sentence in sentences:
        assert len(sentence.tokens) <= 1000
        for token, head in zip(sentence.tokens, sentence.heads, strict=True):
            original = [None, *forms][heads[int(token[1:])]]
            expected = original if original in sentence.tokens else None
            assert [None, *sentence.tokens][head] == expected


def test_tei(read):
    expected = ["one", "ann was unable to go to the market", "the café shut"]
    assert words(read("a.xml", TEI)) == expected
    assert words(read("a.xml", TEI, text_element="text")) == ["preface", *expected]
    assert words(read("a.xml", TEI.replace('1.0"?', '1.0" encoding="UTF-16"?'))) == expected
    with pytest.raises(InputError, match="has no <story>; choose from tei, teiheader"):
        read("a.xml", TEI, text_element="story")


def test_each_text_of_a_tei_corpus_is_a_document(read):
    texts = "".join(f'<TEI xml:id="{name}"><body>Words</body></TEI>' for name in "ab")
    assert [name for name, _, _ in read("a.xml", f"<teiCorpus>{texts}</teiCorpus>")] == ["a", "b"]


def test_other_xml_and_html(read):
    paper = "<P1><T>Title</T><T>Next <x>one</x></T><S>See Fig. A. &amp;quot;B&amp;quot;</S></P1>"
    assert words(read("a.xml", paper)) == ["title", "next one", "see fig a b"]
    page = "<html><title>No</title><script>x()</script><p>One<br>t<b>w</b>o<p>Three"
    assert words(read("a.html", page)) == ["one two", "three"]


def test_xml_is_read_in_the_encoding_that_it_declares(read):
    xml = '<?xml version="1.0" encoding="ISO-8859-2"?><p>Łódź</p>'
    assert words(read("a.xml", xml.encode("iso-8859-2"))) == words(read("a.xml", xml)) == ["łódź"]


def test_entities_are_not_expanded(read, tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    external = f'<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}"><!ENTITY i "inside">'
    assert words(read("a.xml", f"<!DOCTYPE a [{external}]><a>one &e; &i; two</a>")) == ["one two"]
    with pytest.raises(InputError, match="defines the entity 'b' by others"):
        read("a.xml", '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><a>&b;</a>')


def test_wikipedia_dump(read):
    documents = read("dump.xml", DUMP)
    assert words(documents) == ["dogs are mammals", "uses"]
    assert [(name, meta) for name, _, meta in documents] == [("Dog", {"id": "7", "title": "Dog"})]


def test_wikiextractor(read):
    record = {
        "id": "7",
        "url": "?curid=7",
        "title": 'A "B" & C',
        "text": "Title\n\nOne two. Three.",
    }
    for content in EXTRACTED, json.dumps(record):
        documents = read("wiki_00", content)
        assert words(documents) == ["title", "one two", "three"]
        assert [(name, meta["id"]) for name, _, meta in documents] == [('A "B" & C', "7")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<a>\n<b></a>", "line 2: is not well-formed"),
        ("a.xml", "<a>" * 300, "over 256 deep"),
        ("a.conllu", "1\tword\n", "line 1: has 2 tab-separated fields"),
        ("a.conllu", TREEBANK.replace("\n\n", "\n"), "line 11: .* blank line"),
        ("a.conllu", TREEBANK.replace("5\taux", "9\taux"), "line 6: has the head 9"),
        ("a.json", '[\n{"text": "a"},\n', "line 3: is cut short"),
        ("a.json", '{"text": "a"}\n{"text": "b" "c"}\n{}', "line 2: is not JSON"),
        ("a.parquet", "PAR1", "is damaged or cut short"),
        ("wiki_00", EXTRACTED[:-8], "cut short"),
    ],
)
def test_faults_name_their_place(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


FUZZED = SAMPLES | {"a.conllu": TREEBANK, "a.xml": TEI, "a.html": TEI, "d": DUMP, "e": EXTRACTED}


@pytest.mark.parametrize("name", FUZZED)
def test_a_mangled_file_is_read_or_refused_in_one_line(read, name):
    rng = random.Random(name)
    whole = FUZZED[name] if isinstance(FUZZED[name], bytes) else FUZZED[name].encode()
    for _ in range(100):
        at = rng.randrange(len(whole))
        noise = bytes(rng.choices(b'\n\t\r"<>&,[{0a \xff', k=rng.randint(0, 3)))
        try:
            documents = read(name, whole[:at] + noise + whole[at + rng.randint(0, 3) :])
        except InputError as error:
            assert "\n" not in str(error)
        else:
            assert all(words(documents))


def test_a_real_treebank_equals_the_conllu_package(real_data):
    path = real_data / "treebanks/fr_partut/fr_partut-ud-test.conllu.gz"
    options = ReadingOptions(keep_case=True, keep_punctuation=True)
    ours = [(s.tokens, s.heads) for d in read_corpus([path], options, "fra") for s in d.sentences]
    trees = conllu.parse(gzip.decompress(path.read_bytes()).decode())
    trees = [[word for word in tree if isinstance(word["id"], int)] for tree in trees]
    assert ours == [([w["form"] for w in tree], [w["head"] for w in tree]) for tree in trees]


def test_real_novels_with_their_table(real_data):
    folder = real_data / "english/fiction-eltec"
    options = ReadingOptions(metadata=folder / "ELTeC-eng_metadata.tsv")
    documents = islice(read_corpus([folder / "level1.tar.xz"], options, "eng"), 2)
    assert [document.metadata["reference-year"] for document in documents] == ["1840", "1841"]
