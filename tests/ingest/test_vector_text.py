import numpy as np
import pytest

from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.errors import InputError

from vector_files import read_vectors

CLEAN = "2 2\ncafé 1.5 0\ncat -2e-1 1\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "run.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_vectors(path, **options)

    return read


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("2 2\nnew york 1 0\nroute 66 0 1\n", ["new york", "route 66"]),
        ("new york 1 0\nb 0 1", ["new york", "b"]),
        ("2 2\n\u00a0 1 0 \r\na\u2028b\x85 0 1 \r\n", ["\u00a0", "a\u2028b\x85"]),
        ("2 2\na\tb 1 0\nc\rd 0 1\n", ["a\tb", "c\rd"]),
        ("2 2\n  1 0\n\t 0 1\n", [" ", "\t"]),
        ("2 2\n\x00 1 0\n\x01 0 1\n", ["\x00", "\x01"]),
        ("the 1 0\ncat 0 1\n", ["the", "cat"]),
        ("2020 1 0\nnan 0 1\n", ["2020", "nan"]),
        ('PAR1 1 0\n", 0 1\n', ["PAR1", '",']),
    ],
)
def test_words_are_any_strings(read, content, words):
    space = read(content)
    assert space.words == words
    assert space.vectors.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\n\n \n"),
        (" ", "\t"),
        (" ", "  "),
        ("é ", "é\t"),
        (".", ","),
        ("2 2\n", ""),
        ("2 2\n", "\n2\t2\t\n"),
        ("1.5", "+15E-01"),
    ],
)
def test_files_as_they_are_saved(read, caplog, old, new, encoding):
    space = read(CLEAN.replace(old, new).encode(encoding))
    assert space.words == ["café", "cat"]
    assert np.array_equal(space.vectors, np.float32([[1.5, 0], [-0.2, 1]]))
    assert not caplog.text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_named_encoding(read, encoding):
    assert read(CLEAN.encode(encoding), encoding=encoding).words == ["café", "cat"]


@pytest.mark.parametrize(
    ("content", "words", "warning"),
    [
        (b"2 2\nab\xd0 1 0\nab\xd1 0 1\n", ["ab\\xd0", "ab\\xd1"], "2 in all"),
        (b"caf\xe9 1 0\nb 0 1\n", ["caf\\xe9", "b"], "--encoding"),
        ("3 2\na 1 0\nb 0 1\na 5 5\n", ["a", "b"], "repeats"),
        ("a 1 0\nz 0 -0.0\nb 0 1\n", ["a", "b"], "all zeros (1 in all: 'z')"),
        ("3 2\na 1 0\n 1 1\nb 0 1\n", ["a", "b"], "without a word"),
        ("2 2\na 1 0\nweb 2.0 0 1\n", ["a", "web 2.0"], "more than 2 numbers"),
    ],
)
def test_warnings(read, caplog, content, words, warning):
    space = read(content)
    assert (space.words, space.vectors.tolist()) == (words, [[1, 0], [0, 1]])
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 0\nb 0 1\n", "expected 3 words.*found 2"),
        ("1 2\na 1 0\nb 0 1\n", "expected 1 words.*found 2"),
        ("2 2\na 1 0\nb 0.5", "line 3: expected 2 numbers.*found 1"),
        ("a 1 0\nb 0.5", "line 2: expected 2 numbers.*found 1"),
        ("2 2\na 0.1 1 0\nb 0.2 0 1\n", "found more"),
        ("a 1 0\nb -nan 1\nc 1 inf\nd 1e39 1\ne 1e999 1\n", "4 in all: 'b', 'c', 'd', 'e'"),
        ("a 1 0\nb 1 0\nc 1 x\n", "line 3.*'x'"),
        ("Vectors\n2 2\na 1 0\nb 0 1\n", "line 1.*title"),
        ("a b\nc d\n", "expected a word and numbers"),
        ("0.5 1 0\n0.2 0 1\n", "has no words.*--ids"),
        ("2 2\n1 0\n0 1\n", "has no words.*--ids"),
        ("-3 1 0\n7 0 1\n", "has no words.*--ids"),
        ("0.5 1\n0.2 0\n0.1 0 1\n", "row 3: expected 2 numbers and found 3"),
        ("a 1 0\rb 0 1\r", "carriage return"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (CLEAN.encode("utf-16")[:-1], "--encoding"),
        ("999999999999 300\na 1 0\n", "limit"),
        ("2 5000\na 1 0\n", "limit is 4,096"),
        pytest.param("a" + " 1" * 4097, "limit is 4,096", id="wide"),
        pytest.param("a" * 2**21, "over 1 MB", id="endless"),
        ("a 0 0\n", "all zeros"),
        ("0 2\n", "no vectors"),
        ("\n", "no vectors"),
        (b"PK\x03\x04", "unpack"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=f"run.txt.*{message}") as refusal:
        read(content)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("seed", range(10))
def test_random_words_and_values_come_back_exactly(read, seed):
    rng = np.random.default_rng(seed)
    pieces = [*"aé語😀\u00a0\x85\u2028\"',#\\", "x y", "1", "nan"]
    words = list(dict.fromkeys("".join(rng.choice(pieces, 3)) for _ in range(200)))
    shape = len(words), 2000 if seed == 0 else rng.integers(2, 20)
    vectors = np.float32(rng.normal(size=shape) * 10.0 ** rng.integers(-30, 30, shape))
    rows = [" ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True)]
    space = read("\n".join([f"{shape[0]} {shape[1]}"] * (seed % 2) + rows))
    assert space.words == words
    assert np.array_equal(space.vectors, vectors)


def test_shuffled_rows_with_ties_have_the_same_neighbours(read):
    def neighbours(rows):
        space = read("\n".join(rows))
        found = np.array(space.words)[nearest_neighbors(space, 10).rows]
        return dict(zip(space.words, found.tolist(), strict=True))

    rows = [f"w{n} {1 + n % 3} {n % 2}" for n in range(90)]
    assert neighbours(rows) == neighbours(np.random.default_rng(0).permutation(rows))
