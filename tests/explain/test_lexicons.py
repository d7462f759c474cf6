import gzip
import shutil
import zipfile

import pytest

import wordstab

LICENCE = "  1 This is a licence, indented.  \n"
FILES = {
    "brown/ca01": "The/at dog/nn saw/vbd Bill/np-tl run/vb ./.\n\n\tA/at run/nn is/bez 1-1/2/cd\n",
    "brown/ca02": "Dogs/nns run/vb because/cs his/pp$ geese/nns don't/do* ./.\n",
    "brown/README": "A corpus, tagged as word/tag.\n",
    "brown/cats.txt": "ca01 news\nca02 news\n",
    "brown.map": (
        ".\t.\nAT\tDET\nBEZ\tVERB\nCD\tNUM\nCS\tADP\nDO*\tVERB\nNN\tNOUN\nNNS\tNOUN\n"
        "NP-TL\tNOUN\nPP$\tDET\nVB\tVERB\nVBD\tVERB\n"
    ),
    "wordnet/index.noun": LICENCE
    + "".join(
        f"{lemma} n {senses} 1 @ {senses} 0 00000001  \n"
        for lemma, senses in {"dog": 7, "goose": 3, "run": 16, "saw": 3, "bos": 1}.items()
    ),
    "wordnet/index.verb.gz": LICENCE
    + "".join(
        f"{lemma} v {senses} 0 {senses} 0 00000001  \n"
        for lemma, senses in {"dog": 1, "run": 41, "see": 24, "saw": 1, "carry": 40}.items()
    ),
    "wordnet/noun.exc": "geese goose\n",
    "wordnet/verb.exc": "saw see\nran run\n",
    "cmudict.dict": "dog D AO1 G\nbecause B IH0 K AO1 Z # a comment\nbecause(2) K AH1 Z\n",
    "ratings.txt": "Word\tBigram\tConc.M\tDom_Pos\r\ndog\t0\t4.85\tNoun\r\nnull\t0\t2.1\t#N/A\r\n",
    "stopwords/english": "the\ndon't\n",
    "stopwords/french": "dog\n",
    "stopwords/hinglish": "run\n",
    "notes.txt": "",
    "upstream.csv": "repo,path\na,b\n",
}
TEXT = "The dog saw Bill run because his geese don’t\nnull dogs carries boss beautiful zzyzx\n"
# pos, secondary_pos, pos_count, senses, syllables, concreteness, is_stopword
EXPECTED = {
    "the": ("DET", None, 1, None, None, None, True),
    "dog": ("NOUN", None, 1, 8, 1, 4.85, False),
    "saw": ("VERB", None, 1, 28, None, None, False),
    "bill": ("PROPN", None, 1, None, None, None, False),
    "run": ("VERB", "NOUN", 2, 57, None, None, False),
    "because": ("SCONJ", None, 1, None, 2, None, False),
    "his": ("DET", None, 1, None, None, None, False),
    "geese": ("NOUN", None, 1, 3, None, None, False),
    "don't": ("AUX", None, 1, None, None, None, True),
    "dogs": ("NOUN", None, 1, 8, None, None, False),
    "boss": ("NOUN", None, None, None, None, None, False),
    "beautiful": ("ADJ", None, None, None, None, None, False),
    "zzyzx": (None, None, None, None, None, None, False),
}
COLUMNS = "pos, secondary_pos, pos_count, senses, syllables, concreteness, is_stopword"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("lexicons") / "files"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        data = text.encode()
        (root / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return root


@pytest.fixture(scope="module")
def text_first(folder):
    path, text = folder.parent / "text.duckdb", folder.parent / "text.txt"
    text.write_text(TEXT, encoding="utf-8")
    wordstab.ingest_corpus("text", text, language="eng", format="sentences", db=path)
    return path


@pytest.fixture
def features(text_first, db, rows):
    """A database with the corpus "text", and a function that gives a corpus's features."""
    shutil.copy(text_first, db)

    def by_word(corpus="text"):
        found = rows(f"select word, {COLUMNS} from word_features where corpus = ?", corpus)
        return {row.pop("word"): tuple(row.values()) for row in found}

    return by_word


def treebank(path, sentence):
    words = [word.split("/") for word in sentence.split()]
    lines = [
        f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n"
        for number, (form, lemma, tag) in enumerate(words, 1)
    ]
    path.write_text("".join(lines) + "\n")
    return path


def test_a_folder_gives_features_to_earlier_and_later_corpora(features, folder, db, run, tmp_path):
    result = run("ingest", "lexicon", folder)
    assert result.stderr.endswith("lexicon: brown/cats.txt, notes.txt, upstream.csv.\n")
    found = features()
    assert {word: found[word] for word in EXPECTED} == EXPECTED
    assert (found["null"][5], found["carries"][3]) == (2.1, 40)

    text = folder.parent / "text.txt"
    wordstab.ingest_corpus("cased", text, language="en", keep_case=True, db=db)
    wordstab.ingest_corpus("french", text, language="fr", db=db)
    assert features("cased")["The"] == EXPECTED["the"]
    assert set(features("french").values()) == {(None,) * 7}

    tagged = treebank(
        tmp_path / "a.conllu", "saw/saw/NOUN run/run/NOUN runs/run/NOUN ran/run/VERB dog/dog/ADJ"
    )
    for unit in ("form", "lemma", "lemma-pos"):
        wordstab.ingest_corpus(unit, tagged, language="en", unit=unit, db=db)
    wordstab.ingest_subset("part", "lemma", where="true", db=db)
    assert features("form")["saw"][:4] == ("NOUN", None, 1, 28)
    assert features("lemma")["saw"][3] == features("part")["saw"][3] == 4
    units = features("lemma-pos")
    assert units["noun#run"][:4] == ("NOUN", "VERB", 2, 16)
    assert units["verb#run"][:4] == ("VERB", "NOUN", 2, 41)
    assert units["adj#dog"] == ("ADJ", None, 1, None, 1, 4.85, False)


def test_files_one_by_one_in_any_order_give_the_same(features, folder, db, tmp_path):
    with zipfile.ZipFile(tmp_path / "brown.zip", "w") as archive:
        for file in (folder / "brown").iterdir():
            archive.write(file, f"texts/{file.name}")
    wordstab.ingest_lexicon([folder / "wordnet/verb.exc", tmp_path / "brown.zip"], db=db)
    assert features()["his"][0] == "PRON"  # until the map says otherwise
    names = ["brown.map", "wordnet/index.verb.gz", "wordnet/index.noun", "wordnet/noun.exc"]
    names += ["cmudict.dict", "ratings.txt", "stopwords/english"]
    wordstab.ingest_lexicon([folder / name for name in names], db=db)
    found = features()
    assert {word: found[word] for word in EXPECTED} == EXPECTED
    stored = wordstab.query("from store.lexicons order by all", db=db)
    wordstab.ingest_lexicon(folder, db=db)
    assert wordstab.query("from store.lexicons order by all", db=db) == stored


def test_archives_laid_out_as_nltks_give_the_languages_own_lexicons(db, tmp_path):
    archives = {
        "wordnet": {
            "index.noun": FILES["wordnet/index.noun"],
            "noun.exc": FILES["wordnet/noun.exc"],
            "data.noun": LICENCE + "00000001 05 n 01 dog 0 000 | a pet; a word, or a term  \n",
            "index.sense": "dog%1:05:00:: 00000001 1 42\n",
            "cntlist.rev": "dog%1:05:00:: 1 42\n",
            "lexnames": "05\tnoun.animal\t1\n",
        },
        "universal_tagset": {
            "en-brown.map": FILES["brown.map"],
            "de-tiger.map": "NN\tNOUN\n",
            "iw-mila.map": "NN\tNOUN\n",
            "universal_tags.py": "import glob\n",
        },
    }
    (tmp_path / "fetched").mkdir()
    for name, members in archives.items():
        with zipfile.ZipFile(tmp_path / f"fetched/{name}.zip", "w") as archive:
            for member, text in members.items():
                archive.writestr(f"{name}/{member}", text)

    def names(language):
        stored = wordstab.ingest_lexicon(tmp_path / "fetched", language=language, db=db)
        return [row["lexicon"] for row in stored]

    assert names("eng") == ["en-brown-map", "wordnet-noun", "wordnet-noun-exceptions"]
    assert [name for name in names("heb") if name.endswith("map")] == ["iw-mila-map"]


def test_a_table_that_starts_like_paperwork_is_read(db, tmp_path):
    (tmp_path / "tables").mkdir()
    for name in "citation_counts.csv", "CITATION.csv":
        (tmp_path / "tables" / name).write_text("word,count\ndog,3\n")
    (stored,) = wordstab.ingest_lexicon(tmp_path / "tables", db=db)
    assert stored["lexicon"] == "citation_counts"


def test_treebanks_and_other_tag_sets_serve_as_lexicons(features, db, run, tmp_path):
    (tmp_path / "stts.txt").write_text("Boss/NE zzyzx/ADJD\n")
    (tmp_path / "stts-tags.tsv").write_text("NE\tPROPN\nADJD\tADJ\n")
    tagged = treebank(tmp_path / "ud.conllu", "Dog/dog/VERB dog/dog/VERB dog/dog/NOUN")
    assert "(ADJD, NE)" in run("ingest", "lexicon", tmp_path / "stts.txt", tagged).stderr
    assert run("ingest", "lexicon", tmp_path / "stts-tags.tsv").stderr == ""
    found = features()
    assert [found[word][:2] for word in ("boss", "zzyzx", "dog")] == [
        ("PROPN", None), ("ADJ", None), ("VERB", "NOUN")
    ]  # fmt: skip


def test_a_table_as_a_spreadsheet_saves_it_is_the_clean_table(features, db, run, rows, tmp_path):
    table = tmp_path / "norms.csv"
    table.write_text("word,valence,Word class\ndog,1.5,<b>\nnull,NA,'; drop\ndog,2.5,<b>\n")
    wordstab.ingest_lexicon(table, db=db)
    query = "select word, feature, number, category from custom_word_features order by all"
    assert [tuple(row.values()) for row in rows(query)] == [
        ("dog", "norms.valence", 2, None),
        ("dog", "norms.word_class", None, "<b>"),
        ("null", "norms.word_class", None, "'; drop"),
    ]
    saved = 'My norms\r\n\r\nVALENCE;Word;word class\r\n2,5;Dog;<B>\r\n;;\r\n;null;"\'; drop"\r\n'
    table.write_text(saved + "1,5; dog ;<b>\r\n", encoding="utf-16", newline="")
    assert run("ingest", "lexicon", table).exit_code == 0

    table.write_text("word,valence\nword,3\ndog,9\nword,valence\n")
    assert "--replace" in run("ingest", "lexicon", table).stderr
    run("ingest", "lexicon", table, "--replace")
    assert [row["number"] for row in rows(query)] == [9]
    assert rows("select words from lexicons") == [{"words": 2}]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "item,valence\ndog,1\n", "--word-column"),
        ("a.csv", "word,valence\ndog,1\ncat,2\nrat,3x\n", "line 4: valence is '3x'"),
        ("a.csv", "word;count\ndog;1,234\ncat;56\n", "line 2: count is '1,234'"),
        ("a.csv", "word;mean;count\ndog;1,5;1.200\ncat;2;35.000\n", "line 2: count is '1.200'"),
        ("a.csv", "word;mean;count\ndog;1.5;1,200\ncat;2;35,000\n", "line 2: count is '1,200'"),
        ("universal_tagset/de-tiger.map", "NN\tNOUN\n", "--language"),
        ("a.csv", "word,valence\n", "no entries"),
        ("a.csv", "", "is empty"),
        ("a.txt", "word\ndog\ncat\n", "--format stopwords"),
        ("a.csv", "word," + ",".join(f"c{n}" for n in range(101)) + "\n", "at most 100"),
        ("a.map", "NN\tNOUN\nVB\tDOING\n", "line 2"),
        ("a.exc", "geese goose\n", "noun.exc"),
        ("index.noun", "dog n 7 0 7 0 00000001\n" * 9 + "dogma n 2", "line 10"),
        ("a.dict", "dog D AO1 G\n" * 9 + "dogma\n", "line 10"),
        ("stopwords/french", "le\n", "--language"),
        ("a.txt", "\0\1\2", "not text"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_stored(
    folder, db, run, tmp_path, name, text, message
):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    result = run("ingest", "lexicon", folder / "cmudict.dict", tmp_path / name)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not db.exists()


@pytest.mark.slow
def test_the_real_lexicons_give_the_row_of_burdicks_table(real_data, db, rows, tmp_path):
    (tmp_path / "text.txt").write_text("international\n")
    wordstab.ingest_corpus("text", tmp_path / "text.txt", language="eng", db=db)
    wordstab.ingest_lexicon(real_data / "lexicons", db=db)
    (row,) = rows(f"select {COLUMNS} from word_features")
    assert tuple(row.values())[:5] == ("ADJ", "NOUN", 2, 3, 5)
