import bz2
import gzip
import json
import lzma
import pickle
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model
from gensim.test.utils import datapath
from pyarrow import feather

from wordstab.errors import InputError
from wordstab.options.reading import VectorFormat

from vector_files import (
    LISTS,
    VECTORS,
    WIDE,
    WORDS,
    assert_reads,
    assert_refused,
    keyed,
    read_vectors,
    write_safetensors,
)

FORMATS = [each for each in get_args(VectorFormat) if each != "gensim"]


def write(path, format):
    if format == "npy":
        with path.open("wb") as file:
            np.save(file, VECTORS)
        path.with_name("ids.txt").write_bytes("\n".join(WORDS).encode())
    elif format == "parquet":
        pq.write_table(pa.table({"word": WORDS, "vector": LISTS}), path)
    elif format == "npz":
        with path.open("wb") as file:
            np.savez_compressed(file, words=WORDS, vectors=VECTORS)
    elif format == "safetensors":
        write_safetensors(path, embeddings=("F32", VECTORS))
        path.with_name("ids.txt").write_bytes("\n".join(WORDS).encode())
    elif format == "arrow":
        feather.write_feather(pa.table({"word": WORDS, "vector": LISTS}), path)
    elif format == "csv":
        pd.DataFrame(VECTORS, WORDS).to_csv(path)
    elif format == "json":
        path.write_text(json.dumps(dict(zip(WORDS, LISTS, strict=True))))
    elif format == "fasttext":
        model = FastText([WORDS], vector_size=8, min_count=1, min_n=1, bucket=20, workers=1)
        save_facebook_model(model, str(path))
        return model.wv.index_to_key, model.wv.vectors
    else:
        keyed().save_word2vec_format(
            path, binary=format == "binary", write_header=format != "glove"
        )
    return WORDS, VECTORS


@pytest.mark.parametrize("format", ["glove", *FORMATS])
def test_formats_are_told_by_content_even_when_compressed(tmp_path, format):
    path = tmp_path / "run.data"
    expected = write(path, format)
    assert_reads(path, *expected)
    for suffix, library in {".gz": gzip, ".bz2": bz2, ".xz": lzma}.items():
        packed = library.compress(path.read_bytes())
        path.with_suffix(f".data{suffix}").write_bytes(packed)
        assert_reads(path.with_suffix(f".data{suffix}"), *expected)
        path.with_suffix(f".data{suffix}").write_bytes(packed[:60])
        assert_refused(path.with_suffix(f".data{suffix}"), "cut short")


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("format", FORMATS)
def test_damage_gives_a_space_or_a_one_line_refusal(tmp_path, format):
    path, rng = tmp_path / "run.data", np.random.default_rng(0)
    write(path, format)
    whole = path.read_bytes()
    for place in rng.integers(len(whole), size=60):
        path.write_bytes(whole[:place] + rng.bytes(1) + whole[place + 1 :])
        try:
            assert np.isfinite(read_vectors(path).vectors).all()
        except InputError as error:
            assert "\n" not in str(error)
    for place in range(0, len(whole) // 2, len(whole) // (1 if format == "csv" else 40)):
        path.write_bytes(whole[:place])
        assert_refused(path, "run")


def test_binary_larger_than_a_chunk(tmp_path):
    vectors = np.random.default_rng(1).normal(size=(3000, 200)).astype(np.float32)
    words = [f"wé{n}" for n in range(3000)]
    keyed(words, vectors).save_word2vec_format(tmp_path / "run", binary=True)
    assert_reads(tmp_path / "run", words, vectors)


def test_binary_as_the_c_tool_writes_it(tmp_path):
    path = tmp_path / "run.bin"
    rows = b"".join(b"ab%c %b\n" % (0xD0 + n, VECTORS[n].tobytes()) for n in range(2))
    path.write_bytes(b"2 8\n" + rows)
    assert_reads(path, ["ab\\xd0", "ab\\xd1"], VECTORS[:2])
    assert_reads(path, ["abÐ", "abÑ"], VECTORS[:2], encoding="latin-1")
    for count in 1, 3, 19_000_000:
        path.write_bytes(b"%d 8\n" % count + rows)
        assert_refused(path, f"expected {count:,} words.*found 2")


def test_binary_with_a_space_in_a_word_is_refused(tmp_path):
    keyed(["new york", *WORDS[1:]]).save_word2vec_format(tmp_path / "run", binary=True)
    assert_refused(tmp_path / "run", "'new york' seems to hold a space")


@pytest.mark.parametrize(
    "name", ["crime-and-punishment", "toy-model", "pang_lee_polarity_fasttext"]
)
def test_fasttext_models_match_the_vec_files_that_fasttext_wrote(name):
    model, printed = (read_vectors(Path(datapath(name + end))) for end in (".bin", ".vec"))
    assert model.words == printed.words
    np.testing.assert_allclose(model.vectors, printed.vectors, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("kind", [Word2Vec, FastText])
def test_gensim_models(tmp_path, kind):
    options = {"bucket": 20} if kind is FastText else {}
    model = kind([WORDS], vector_size=8, min_count=1, workers=1, **options)
    model.save(str(tmp_path / "model"), sep_limit=0)
    model.wv.save(str(tmp_path / "keyed.gz"))
    for name in "model", "keyed.gz":
        assert_reads(tmp_path / name, model.wv.index_to_key, model.wv.vectors, allow_pickle=True)
    for array in tmp_path.glob("*.npy"):
        array.unlink()
    assert_refused(tmp_path / "model", "npy: not found", allow_pickle=True)


def test_pickles_are_loaded_only_on_request(tmp_path):
    path, trace = tmp_path / "run", tmp_path / "trace"

    class LeavesTrace:
        def __reduce__(self):
            return trace.touch, ()

    path.write_bytes(pickle.dumps(LeavesTrace()))
    np.save(tmp_path / "objects.npy", np.array([[LeavesTrace()]]))
    assert_refused(path, "pickles run code.*--allow-pickle")
    assert_refused(path, "--allow-pickle", format="gensim")
    assert_refused(tmp_path / "objects.npy", "never loaded", allow_pickle=True)
    assert not trace.exists()
    assert_refused(path, "not a model", allow_pickle=True)
    assert trace.exists()


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"item": WORDS, "count": range(6), "v": LISTS}, {}),
        ({"Word": WORDS, "pos": WORDS[::-1], "v": pa.array(LISTS, pa.list_(pa.float32(), 8))}, {}),
        ({"w": pa.array(WORDS).dictionary_encode(), "count": range(6), **WIDE}, {}),
        ({**WIDE, "__index_level_0__": WORDS}, {}),
        (
            {"a": WORDS[::-1], "B": WORDS, "u": LISTS[::-1], "v": LISTS},
            {"id_column": "b", "vector_column": "v"},
        ),
    ],
)
def test_parquet(tmp_path, columns, options):
    pq.write_table(pa.table(columns), tmp_path / "run", row_group_size=4)
    assert_reads(tmp_path / "run", **options)


def test_parquet_with_integer_ids(tmp_path):
    pq.write_table(pa.table({"id": range(6), **WIDE}), tmp_path / "run")
    assert_reads(tmp_path / "run", list("012345"))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": WORDS, "b": WORDS, "v": LISTS}, "more than one.*--id-column"),
        ({"v": LISTS}, "no column of ids"),
        ({"a": WORDS, "u": LISTS, "v": LISTS}, "more than one.*--vector-column"),
        ({"word": WORDS, "v": list(map(str, LISTS))}, "no column with lists"),
        ({"a": WORDS, "v": [*LISTS[:5], None]}, "row 6: expected 8.*found 0"),
        ({"a": ["x", "y"], "v": [[1, None], [1e300, 1]]}, "2 in all: 'x', 'y'"),
    ],
)
def test_parquet_refusals(tmp_path, columns, message):
    pq.write_table(pa.table(columns), tmp_path / "run")
    assert_refused(tmp_path / "run", message)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("run.ids.txt", ("\r\n".join(WORDS) + "\r\n\r\n").encode("utf-16")),
        ("run.vocab", "\n".join(WORDS).encode("utf-8-sig")),
        ("run.txt", " \t\r".join(WORDS).encode()),
        ("run_words.json", json.dumps(WORDS).encode()),
        ("vocab.json", json.dumps({word: WORDS.index(word) for word in sorted(WORDS)}).encode()),
    ],
)
def test_npy_finds_its_ids(tmp_path, name, content):
    np.save(tmp_path / "run.npy", np.asfortranarray(VECTORS, ">f8"))
    (tmp_path / name).write_bytes(content)
    assert_reads(tmp_path / "run.npy")


def test_npy_ids_as_windows_saves_them(tmp_path):
    np.save(tmp_path / "run.npy", VECTORS[:2])
    for name, content in {"A.JSON": '["café", " the"]', "a.txt": "café \r\n the\r\n"}.items():
        (tmp_path / name).write_bytes(content.encode("cp1252"))
        assert_reads(tmp_path / "run.npy", ["café", " the"], VECTORS[:2], ids=tmp_path / name)


def test_npy_ids_that_are_missing_ambiguous_or_too_few(tmp_path):
    path = tmp_path / "run.npy"
    np.save(path, VECTORS)
    assert_refused(path, "no words.*--ids")
    assert_refused(path, "absent: no such file", ids=tmp_path / "absent")
    (tmp_path / "ids.txt").write_text("a\nb\n")
    assert_refused(path, "expected 6 ids.*found 2")
    np.save(tmp_path / "words.npy", WORDS)
    assert_refused(path, "ids.txt or words.npy")
    assert_reads(path, ids=tmp_path / "words.npy")


@pytest.mark.parametrize(
    ("shape", "message"),
    [((10**12, 300), "limit"), ((10**7, 4096), "cut short"), ((8,), "expected a matrix")],
)
def test_npy_headers_are_checked_before_allocating(tmp_path, shape, message):
    with (tmp_path / "run.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    assert_refused(tmp_path / "run.npy", message)


def test_wrong_paths_and_options(tmp_path):
    path = tmp_path / "run"
    assert_refused(path, "no such file")
    assert_refused(tmp_path, "is a folder")
    write(path, "text")
    assert_refused(path, "--encoding", encoding="klingon")
    for format in "binary", "fasttext", "parquet", "npy":
        assert_refused(path, "run", format=format)


def test_a_price_beside_numbered_columns_is_no_dimension(tmp_path, caplog):
    columns = {"product_id": [7, 8], "d0": [1.0, 0.0], "price": [9.5, 2.0], "d1": [0.5, 2.0]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    space = read_vectors(tmp_path / "a.parquet")
    assert (space.words, space.vectors.tolist()) == (["7", "8"], [[1, 0.5], [0, 2]])
    assert "price" in caplog.text
