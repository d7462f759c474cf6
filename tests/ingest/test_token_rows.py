"""A token a row, as each tool writes it."""

import gzip
import io

import conllu
import pandas as pd
import pytest

from wordstab.errors import InputError

from small_corpora import NINE

# The word, its lemma, and its UD, Penn, TreeTagger, CLAWS 7 and CLAWS 5 tags; its head and label.
TREES = [
    [
        "The the DET DT DT at AT0 2 det",
        "boats boat NOUN NNS NNS nn2 NN2 3 nsubj",
        "left leave VERB VBD VVD vvd_vvn@ VVD-VVN 0 root",
        "the the DET DT DT at AT0 5 det",
        "harbour harbour NOUN NN NN nn1 NN1 3 obj",
        ". . PUNCT . SENT y PUN 3 punct",
    ],
    [
        "Gulls gull NOUN NNS NNS nn2 NN2 2 nsubj",
        "followed follow VERB VBD VVD vvd VVD 0 root",
        "the the DET DT DT at AT0 4 det",
        "boats boat NOUN NNS NNS nn2 NN2 2 obj",
        ". . PUNCT . SENT y PUN 2 punct",
    ],
]
NAMES = ("w", "lemma", "ud", "penn", "tt", "c7", "c5", "head", "rel")
LEMMAS = ["the boat leave the harbour", "gull follow the boat"]
TAGGED = [
    "det#the noun#boat verb#leave det#the noun#harbour",
    "noun#gull verb#follow det#the noun#boat",
]
HEADS = [[2, 3, 0, 5, 3], [2, 0, 4, 2]]


def written(row, start="", before="", after="", end=""):
    """`n` counts in the sentence from 1, and `i` in the text from 0, as spaCy's `to` does."""
    text, i = start, 0
    for s, tree in enumerate(TREES, 1):
        text += before.format(s=s)
        for n, token in enumerate(tree, 1):
            cells = dict(zip(NAMES, token.split(), strict=True))
            to = i - n + (int(cells["head"]) or n)
            text += row.format(s=s, n=n, i=i, to=to, own=int(cells["head"]) or n, **cells) + "\n"
            i += 1
        text += after
    return text + end


ANNOTATED = {
    "cwb.vrt": written("{w}\t{tt}\t{lemma}", '<text id="t1">\n', "<s>\n", "</s>\n", "</text>\n"),
    "cwb.xml": written(
        "{w}\t{c5}\t{lemma}", '<?xml version="1.0"?>\n<text id="t1">\n', "<s>\n", "</s>\n"
    ),
    "sketch.txt": written(
        "{w}\t{tt}\t{lemma}-x",
        '<doc id="t1" url="u" title="A &amp; B" n=3>\n<p>\n',
        "<s> \n",
        "</s>\n",
    ).replace(".\tSENT", "<g/>\n.\tSENT"),
    "parlamint.vert": written(
        "{w}\t{w}\t{lemma}\t{ud}\tCase=Nom Number=Sing\t{n}\t{rel}\tleave\tVERB\t-\t3",
        '<note type="head" content="Fish"/>\n<speech id="t1" date="2017">\n',
        '<s id="s{s}">\n<name type="ORG">\n',
        "</name>\n</s>\n",
    ),
    "korp.vrt": written(
        "{n}\t{w}\t{lemma}\t{ud}",
        '<!-- #vrt positional-attributes: ref word lemma pos -->\n<text id="t1">\n',
        "<sentence>\n",
        "</sentence>\n",
    ),
    "coha.txt": written("{w}\t{lemma}\t{c7}", "@@t1\t\t\n".replace("t", ""), "<p>\t<p>\tnull\n"),
    "coca-2012.txt": written("{w}\t{lemma}\t{c7}", "##1\n", after="@\t@\tii\n" * 10),
    "coca-2020.txt": written("1\t90{i}\t{w}\t{lemma}\t{c7}", "1\t899\t@@1\t\tfo\n"),
    "ccoha.txt": written(
        "{w}\t{lemma}\t{c7}", "@@1\t<nul>\t<nul>\n", after="<eos>\t<eos>\t<eos>\n"
    ),
    "now.txt": written("1\t9{i}\t{w}\t{lemma}\t{c7}", "textID\tID(seq)\tword\tlemma\tPoS\n"),
    "treetagger.tsv": written("{w}\t{tt}\t{lemma}").replace("NN\tharbour", "NN\t<unknown>"),
    "corenlp.conll": written("{n}\t{w}\t{lemma}\t{penn}\tO\t{head}\t{rel}", after="\n"),
    "from-r.txt": written('"{w}"\t"{lemma}"\t"{c7}"', "# exported: today\n"),
    "no-header.csv": written("{w};{lemma};{penn}"),
    "spaces.txt": written("{w} {lemma} {penn}", after="\n"),
}
PARSED = {
    "udpipe.csv": written(
        '"t1",1,{s},"Said so.","{n}","{w}","{lemma}","{ud}","{penn}",NA,"{head}","{rel}",1900',
        "doc_id,paragraph_id,sentence_id,sentence,token_id,token,lemma,upos,xpos,feats,"
        "head_token_id,dep_rel,year\n",
    ),
    "spacyr.csv": written(
        "t1;{s};{n};{w};{lemma};{ud};{own};{rel};1900",
        "doc_id;sentence_id;token_id;token;lemma;pos;head_token_id;dep_rel;year\n",
    ),
    "spacy.tsv": written(
        "t1\t{s}\t{i}\t{w}\t{lemma}\t{ud}\t{rel}\t{to}\t1900",
        "doc\tsent_id\ti\ttext\tlemma_\tpos_\tdep_\thead_i\tyear\n",
    ),
    "stanza.csv": written(
        "{i},t1,{n},{w},{lemma},{ud},{head}.0,{rel},1900",
        ",file,id,text,lemma,upos,head,deprel,year\n",
    ),
}
_frame = pd.read_csv(io.StringIO(PARSED["udpipe.csv"]))
PARSED |= {"udpipe.parquet": _frame.to_parquet(), "udpipe.json": _frame.to_json(orient="records")}
BARE = {
    "blank-lines.txt": written("{w}", after="\n").replace(".\n", ""),
    "split.txt": written("{w}", after="\n").replace("\n.", "."),
    "stops.txt": written("{w}"),
    "sketch.vert": written("{w} ", "<doc>\n", "<s>\n", "</s>\n"),
    "conll2003.txt": written("{w} {penn} B-NP O", "-DOCSTART- -X- -X- O\n\n", after="\n"),
    "entities.conll": written("{w}\tO", after="\n"),
    "tidytext.csv": written("Moby,{s},{w}", "book,sentence,word\n"),
    "kaggle.csv": written(",{w},{penn},O", "Sentence #,Word,POS,Tag\n", "Sentence: {s}"),
}


@pytest.mark.parametrize("name", ANNOTATED | PARSED | BARE)
def test_the_words(read_small, warnings, name):
    assert read_small(name, (ANNOTATED | PARSED | BARE)[name]).words == NINE
    assert warnings() == []


@pytest.mark.parametrize("name", ANNOTATED | PARSED)
def test_lemmas_and_tags(read_small, name):
    content = (ANNOTATED | PARSED)[name]
    assert read_small(name, content, unit="lemma").words == LEMMAS
    assert read_small(name, content, unit="lemma-pos").words == TAGGED
    assert read_small(name, content).names in (["t1"], ["1"], [name])


@pytest.mark.parametrize("name", PARSED)
def test_a_tables_trees_and_metadata(read_small, name):
    found = read_small(name, PARSED[name])
    assert [sentence.heads for sentence in found.sentences] == HEADS
    assert found.sentences[1].relations == ["nsubj", "root", "det", "obj"]
    assert (found.names, found.metadata[0]["year"], len(found.metadata[0])) == (["t1"], "1900", 2)


def test_attributes_and_glue(read_small):
    found = read_small("a.txt", ANNOTATED["sketch.txt"])
    assert found.metadata == [{"id": "t1", "url": "u", "title": "A & B", "n": "3"}]
    assert found.texts[0] == "The boats left the harbour."


def test_documents_take_the_attributes_around_them(read_small):
    inner = "".join(f'<speech id="{who}">\nWell\nsaid\n.\n</speech>\n' for who in "ab")
    found = read_small("a.vrt", f'<text id="day" year="1900">\n{inner}</text>\n')
    assert found.metadata == [{"id": "a", "year": "1900"}, {"id": "b", "year": "1900"}]


def test_columns_can_be_named(read_small):
    content, names = ANNOTATED["corenlp.conll"], "id,word,lemma,tag,_,head,relation"
    found = read_small("a.txt", content, token_columns=names)
    assert [sentence.heads for sentence in found.sentences] == HEADS
    with pytest.raises(InputError, match="names no word"):
        read_small("a.txt", content, token_columns="a,b")


def test_german_tags_and_unknown_ones(read_small):
    german = "Die\tART\tdie\nBoote\tNN\tBoot\nfuhren\tVVFIN\tfahren\n.\t$.\t.\n"
    assert read_small("a.txt", german, unit="lemma-pos").words == ["det#die noun#boot verb#fahren"]
    czech = "Lodě\tloď\tNNFP1\nodpluly\todplout\tVpTP\n.\t.\tZ:\n"
    assert read_small("a.txt", czech, unit="lemma").words == ["loď odplout"]
    with pytest.raises(InputError, match="no column of tags from a known set"):
        read_small("a.txt", czech, unit="lemma-pos")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "我们喜欢音乐\n他们喜欢电影\n\n我们喜欢电影\n", "我们 喜欢 音乐"),
        ("a.txt", "in to be\nto be in\n\nbe in to\n", "in to be"),
        ("a.xml", "<a>\n <p>\n  Yes\n </p>\n\n <p>\n  No\n  .\n </p>\n</a>", "yes"),
        ("a.csv", "word,sentence\nboat,A boat left\ngull,A gull came\n", "a boat left"),
        ("a.csv", "sentence_id,text\n1,我们喜欢音乐\n2,他们喜欢电影\n", "我们 喜欢 音乐"),
    ],
)
def test_what_only_looks_like_tokens(read_small, name, content, words):
    assert read_small(name, content).words[0] == words


def test_a_real_treebank_gives_the_same_as_a_table_and_as_vertical_text(real_data, read_small):
    text = gzip.decompress((real_data / "treebanks/en_ewt/en_ewt-ud-dev.conllu.gz").read_bytes())
    text = b"\n\n".join(text.split(b"\n\n")[:300])
    trees = [[w for w in tree if isinstance(w["id"], int)] for tree in conllu.parse(text.decode())]
    expected = read_small("a.conllu", text, unit="lemma-pos").sentences
    rows = [{"sentence_id": n, **word} for n, tree in enumerate(trees) for word in tree]
    table = read_small("a.csv", pd.DataFrame(rows).to_csv(), unit="lemma-pos").sentences
    assert [each[1:] for each in table] == [each[1:] for each in expected]
    lines = ("".join("{form}\t{upos}\t{lemma}\n".format(**word) for word in tree) for tree in trees)
    vertical = read_small("a.txt", "\n".join(lines), unit="lemma-pos").sentences
    assert [each.tokens for each in vertical] == [each.tokens for each in expected]


@pytest.mark.parametrize(
    "text",
    [
        written("{w}\t名詞,一般,*,*,{lemma}", after="EOS\n"),
        written("{s}-{n}\t0-3\t{w}\t_", "#FORMAT=WebAnno TSV 3.3\n\n", "#Text=A b {s}.\n", "\n"),
    ],
    ids=["MeCab", "WebAnno"],
)
def test_tools_with_marks_of_their_own(read_small, text):
    assert read_small("a.txt", text).words == NINE
