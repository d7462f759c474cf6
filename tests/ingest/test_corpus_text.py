import random
import textwrap
import tracemalloc
import unicodedata

import pytest
from icu4py.breakers import WordBreaker

from wordstab.arrays import MAX_SENTENCE_TOKENS
from wordstab.errors import InputError
from wordstab.ingest.corpora import chunks
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.options.reading import ReadingOptions

from small_corpora import read_corpus

WORDS = [
    "river",
    "stone",
    "the",
    "of",
    "a",
    "walked",
    "don't",
    "café",
    "under",
    "Paris",
    "London",
    "quietly",
    "government",
]
FRENCH = "Le garçon a déjà mangé à côté de la fenêtre. Où est l’été ?\n\nIl était très âgé.\n"


@pytest.fixture
def read(tmp_path):
    """The tokens of each sentence of each document."""

    def read(content, **options):
        path = tmp_path / "corpus.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        documents = read_corpus([path], ReadingOptions(**options), None)
        return [[sentence.tokens for sentence in document.sentences] for document in documents]

    return read


def random_sentences(rng, count, shortest=3, longest=30):
    return [["Then", *rng.choices(WORDS, k=rng.randint(shortest, longest))] for _ in range(count)]


def lowered(sentences):
    return [[word.lower() for word in sentence] for sentence in sentences]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        ("Don't, don’t! ‘Quoted’", None, ["don't", "don't", "quoted"]),
        ("हिन्दी भाषा", "hin", ["हिन्दी", "भाषा"]),
        ("ฉันกินข้าว", "tha", ["ฉัน", "กิน", "ข้าว"]),
        ("我们喜欢音乐。", "cmn", ["我们", "喜欢", "音乐"]),
        ("私は学生です", "jpn", ["私", "は", "学生", "です"]),
        ("IŞIK İstanbul", "tur", ["ışık", "istanbul"]),
        ("End.<br /><br /><b>So</b> a<b \x1b[32mgo", None, ["end", "so", "a", "b", "go"]),
        ("_very_ soft\xadly 3.5 a_b", None, ["very", "softly", "3.5", "a_b"]),
        ("&lt;IBM&gt; &amp;quot;x&amp;quot; R&D", None, ["ibm", "x", "r", "d"]),
    ],
)
def test_words(text, language, words):
    assert Tokenizer(language).words(text) == words


def test_options():
    text = "New_York isn't well-known , (yet)"
    assert Tokenizer(keep_case=True).words(text)[:2] == ["New_York", "isn't"]
    assert Tokenizer(keep_punctuation=True).words(text)[-4:] == [",", "(", "yet", ")"]
    assert Tokenizer(tokenized=True).words(text) == ["new_york", "isn't", "well-known", "(yet)"]


def test_words_equal_icu_on_the_whole_text():
    rng = random.Random(0)
    tokenizer = Tokenizer(keep_case=True)
    for _ in range(300):
        text = "".join(rng.choices([*"abÉ19.,:'-  \n😀", "音乐", "ข้าว", "हि"], k=40))
        expected = [word for word in WordBreaker(text, "en") if any(map(str.isalnum, word))]
        assert tokenizer.words(text) == expected


def test_titles_and_initials_do_not_end_sentences():
    text = "Mr. Smith met J. K. Rowling. So did I. It rained."
    assert [span.strip() for span in Tokenizer().sentence_spans(text)] == [
        "Mr. Smith met J. K. Rowling.",
        "So did I.",
        "It rained.",
    ]


def test_overlong_tokens_are_dropped_and_counted(read, caplog):
    assert read(f"one {'x' * 101} two {'x' * 101}") == [[["one", "two"]]]
    assert "Dropped 2 tokens" in caplog.text


@pytest.mark.parametrize("seed", range(40))
def test_every_layout_gives_the_same_sentences(read, seed):
    rng = random.Random(seed)
    paragraphs = [random_sentences(rng, rng.randint(2, 6)) for _ in range(rng.randint(3, 12))]
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    unwrapped = [" ".join(" ".join(s) + "." for s in paragraph) for paragraph in paragraphs]
    width = rng.randint(40, 120)
    layouts = {
        "a paragraph a line": "\n".join(unwrapped),
        "one line": " ".join(unwrapped),
        "wrapped": "\n\n".join(textwrap.fill(text, width) for text in unwrapped),
        "wrapped tightly": "\n".join(textwrap.fill(text, width) for text in unwrapped),
        "indented": "\n".join(textwrap.fill(t, width, initial_indent="   ") for t in unwrapped),
        "a sentence a line": "\n".join(" ".join(s) + "." for s in sentences),
        "no stops": "\n".join(" ".join(s) for s in sentences),
        "some stops": "\n".join(" ".join(s) + rng.choice(["", "."]) for s in sentences[:-1])
        + f"\n{' '.join(sentences[-1])}",
    }
    for name, text in layouts.items():
        assert read(text) == [lowered(sentences)], name


def test_lines_of_one_length_are_not_taken_for_wrapping(read):
    sentences = lowered(random_sentences(random.Random(0), 200, 8, 8))
    assert read("\n".join(map(" ".join, sentences))) == [sentences]


def test_a_heading_is_not_joined_to_wrapped_text(read):
    text = "The Storm\n" + textwrap.fill("It was a dark and stormy night in London town. " * 5, 60)
    assert [len(sentence) for sentence in read(text)[0]] == [2] + [10] * 5


def test_wrapped_chinese_keeps_its_words(read):
    text = "我们喜欢音乐和电影。" * 20
    assert read("\n".join(textwrap.wrap(text, 23))) == read(text)


def test_named_formats(read):
    text = "One. Two\nthree\n\nFour\n"
    assert read(text, format="prose") == [[["one"], ["two", "three"], ["four"]]]
    assert read(text, format="sentences") == [[["one", "two"], ["three"]], [["four"]]]
    assert read(text, format="documents") == [[["one"], ["two"]], [["three"]], [["four"]]]
    assert read("a?B c. D\ne", tokenized=True) == [[["a?b", "c.", "d"], ["e"]]]


@pytest.mark.parametrize("format", [None, "prose", "sentences", "documents"])
def test_a_long_line_loses_nothing(read, format):
    words = [f"w{number}" for number in range(40_000)]
    [sentences] = read(" ".join(words), format=format)
    assert [token for sentence in sentences for token in sentence] == words
    assert max(map(len, sentences)) == MAX_SENTENCE_TOKENS


def test_a_long_line_keeps_its_sentences(read):
    sentences = random_sentences(random.Random(1), 3000)
    assert read(" ".join(" ".join(s) + "." for s in sentences)) == [lowered(sentences)]


def test_memory_does_not_grow_with_a_line(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "HELD_CHARACTERS", 1000)
    path = tmp_path / "line.txt"
    path.write_text("internationalisations " * 700_000)
    tracemalloc.start()
    documents = read_corpus([path], ReadingOptions(), None)
    tokens = sum(len(sentence.tokens) for d in documents for sentence in d.sentences)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tokens == 700_000
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize(
    ("saved", "warned"),
    [
        (FRENCH.replace("\n", "\r\n").encode(), False),
        (FRENCH.replace("\n", "\r").encode(), False),
        (FRENCH.encode("utf-8-sig"), False),
        (unicodedata.normalize("NFD", FRENCH).encode(), False),
        (FRENCH.encode("utf-16"), True),
        (FRENCH.encode("cp1252"), True),
    ],
)
def test_encodings(read, caplog, saved, warned):
    assert read(saved) == read(FRENCH)
    assert ("not in UTF-8" in caplog.text) == warned


def test_another_encoding_must_be_named(read):
    saved = "Все счастливые семьи похожи друг на друга, каждая несчастна.".encode("cp1251")
    with pytest.raises(InputError, match=r"may be cp1251; .*--encoding"):
        read(saved)
    assert read(saved, encoding="windows-1251")[0][0][:2] == ["все", "счастливые"]
    with pytest.raises(InputError, match="'klingon' is not known"):
        read(saved, encoding="klingon")


def test_utf8_that_is_rich_in_symbols_is_not_taken_for_another_encoding(read):
    assert read("es très :-) so !!! lol €5 so :")[0][0][:2] == ["es", "très"]


def test_a_character_across_the_end_of_the_sample(read):
    assert read("à" + " " * (2**20 - 3) + "école") == [[["à"], ["école"]]]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "0 words"), (b"... !\n", "0 words"), (bytes(range(256)), "not text"),
     (b"%PDF-1.4 words", "not text")],
)  # fmt: skip
def test_a_lone_bad_file_is_refused(read, content, message):
    with pytest.raises(InputError, match=f"corpus.txt.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (FRENCH.encode() + b"Il y a \x92 ici", "has the byte 0x92 after 'Il y a '"),
        (b"Plain words.\n" * 90_000 + b"caf\xe9", "line 90001: has the byte 0xE9 after 'caf'"),
        (b"Plain words.\n" * 9 + b"\0More", "line 10: has the byte 0x00 first"),
        (b"Plain words.\n" * 9 + b"So\x81", "line 10: has the byte 0x81"),
    ],
    ids=["among UTF-8", "late", "NUL", "in no encoding"],
)
def test_a_stray_byte_is_reported_with_its_place(read, content, place):
    with pytest.raises(InputError, match=place):
        read(content)


@pytest.mark.parametrize(
    "text",
    ["año niño", "Ærø Ålesund", "Hän sanoi päättäväisesti: älkää tehkö näin, vaan jääkää tänne.",
     "Töö ja öö on pikad, aga jäääär on lähedal ning kõik on hästi."],
)  # fmt: skip
def test_many_accents_in_a_row_are_still_windows_1252(read, text):
    assert read(text.encode("cp1252")) == read(text)


def test_czech_is_not_taken_for_windows_1252(read):
    text = "Příliš žluťoučký kůň úpěl ďábelské ódy, a všichni lidé se rodí svobodní a sobě rovní. "
    with pytest.raises(InputError, match="--encoding"):
        read((text + "Jsou nadáni rozumem a svědomím.").encode("cp1250"))
