"""Matrices whose ids lie elsewhere, packed numbers, archives, and signs of misreading."""

import json
import pickle
import re
import shutil
from types import SimpleNamespace

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from vector_files import (
    VECTORS,
    WORDS,
    as_bfloat16,
    assert_reads,
    assert_refused,
    keyed,
    read_vectors,
    write_safetensors,
)

PLAIN = ["boat", "new york", "007", "null", "café", "route 66"]
MANY = [f"w{number}" for number in range(60)]
POINTS = np.random.default_rng(0).normal(size=(60, 32)).astype(np.float32) / 10


def lines(pattern, numbers=range(6), words=PLAIN):
    return "".join(pattern.format(*pair) + "\n" for pair in zip(words, numbers, strict=True))


@pytest.mark.parametrize("separator", ["\t", " ", ","])
@pytest.mark.parametrize(
    "metadata", [lines("{}"), "word\n" + lines("{}"), "Label\tCount\n" + lines("{}\t{}")]
)
def test_the_projectors_pair_of_files(tmp_path, separator, metadata):
    np.savetxt(tmp_path / "my_tensor.tsv", VECTORS, delimiter=separator)
    assert_refused(tmp_path / "my_tensor.tsv", "has no words.*--ids")
    (tmp_path / "my_metadata.tsv").write_text(metadata, encoding="utf-8")
    assert_reads(tmp_path / "my_tensor.tsv", PLAIN)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("vocab.txt", lines("{} {}", [120, 111, 90, 90, 7, 5])),
        ("vocab.txt", lines("{} {}", range(6, 0, -1))),
        ("vocab.txt", lines("{}\t{}", [0, 0, -1.5, -2, -3, -9.25])),
        ("vocab.txt", lines("{} {}", range(5, -1, -1), PLAIN[::-1])),
        ("vocab.txt", lines("{1}\t{0}")),
        ("vocab.csv", ",item_id,category\n" + lines("{1},{0},shoes")),
        ("vocab.json", json.dumps(dict(enumerate(PLAIN)))),
        ("vocab.json", json.dumps({"model": {"vocab": {w: n for n, w in enumerate(PLAIN)}}})),
    ],
)
def test_vocabularies_with_counts_and_row_numbers(tmp_path, name, content):
    np.save(tmp_path / "run.npy", VECTORS)
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert_reads(tmp_path / "run.npy", PLAIN)


def test_ids_that_end_in_a_number_keep_it(tmp_path):
    np.save(tmp_path / "run.npy", VECTORS)
    (tmp_path / "ids.txt").write_text(lines("item {1}"))
    assert_reads(tmp_path / "run.npy", lines("item {1}").splitlines())


def test_histwords_with_the_strings_of_python_2(tmp_path):
    np.save(tmp_path / "1900-w.npy", VECTORS[:2])
    (tmp_path / "1910-vocab.pkl").write_bytes(pickle.dumps(["other", "words"]))
    (tmp_path / "1900-vocab.pkl").write_bytes(b"\x80\x02](U\x04boatU\x05caf\xc3\xa9e.")
    assert_refused(tmp_path / "1900-w.npy", "1900-vocab.pkl.*--allow-pickle")
    assert_reads(tmp_path / "1900-w.npy", ["boat", "café"], VECTORS[:2], allow_pickle=True)


def test_npz(tmp_path):
    path = tmp_path / "run.npz"
    np.savez(path, VECTORS, np.arange(6) + 7)
    assert_reads(path, [str(n + 7) for n in range(6)])
    np.savez(path, vocab=np.array(WORDS, object), counts=range(6), w=VECTORS, c=-VECTORS)
    assert_refused(path, "more than one matrix.*--vector-column")
    assert_refused(path, "--allow-pickle", vector_column="w")
    assert_reads(path, vector_column="w", allow_pickle=True)
    np.savez(path, words=WORDS[1:], vectors=VECTORS)
    assert_refused(path, "6 vectors and 5 'words'")


def test_safetensors(tmp_path):
    path, (codes, rounded) = tmp_path / "model.safetensors", as_bfloat16(VECTORS)
    tensors = {"dense": ("F32", -VECTORS), "bert.word_embeddings.weight": ("BF16", codes)}
    write_safetensors(path, **tensors)
    assert_reads(path, vectors=rounded, ids=WORDS)
    assert_reads(path, vectors=-VECTORS, ids=WORDS, vector_column="dense")
    write_safetensors(path, a=("F32", VECTORS), b=("F32", VECTORS))
    assert_refused(path, "more than one matrix.*'a', 'b'.*--vector-column")


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_of_one_file(tmp_path, kind):
    (folder := tmp_path / "in").mkdir()
    keyed().save_word2vec_format(folder / "a.vec")
    (folder / "README.txt").write_text("Vectors")
    assert_reads(shutil.make_archive(tmp_path / "run", kind, folder))
    shutil.copy(folder / "a.vec", folder / "b.vec")
    assert_refused(shutil.make_archive(tmp_path / "run", kind, folder), "several files.*unpack")


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"\x89HDF\r\n", "HDF5"),
        (b"PK\3\4" + bytes(26) + b"a/data.pkl", "PyTorch"),
        (b"IxF2\x80\1\0\0", "FAISS"),
    ],
)
def test_formats_that_are_not_read_are_named(tmp_path, start, name):
    (tmp_path / "run.bin").write_bytes(start + bytes(99))
    assert_refused(tmp_path / "run.bin", name)


BITS = np.packbits(POINTS > 0, axis=1)
PACKED = {
    "bfloat16": ("bfloat16", *as_bfloat16(POINTS)),
    "signed bfloat16": ("bfloat16", as_bfloat16(POINTS)[0].view("i2"), as_bfloat16(POINTS)[1]),
    "float16": ("float16", np.float16(POINTS).view("u2"), np.float16(POINTS)),
    "bits": ("bits", BITS, np.sign(POINTS)),
    "signed bits": ("bits", (BITS.astype(int) - 128).astype("i1"), np.sign(POINTS)),
}


@pytest.mark.parametrize("name", PACKED)
def test_packed_numbers_are_read_when_told_and_else_refused(tmp_path, write_vectors, name):
    dtype, codes, values = PACKED[name]
    pq.write_table(pa.table({"id": MANY, "v": list(codes)}), tmp_path / "run")
    for source in ((MANY, codes), tmp_path / "run", write_vectors("a.vec", MANY, codes)):
        assert_refused(source, f"--dtype {dtype}")
        assert_reads(source, MANY, values, dtype=dtype)
        assert_reads(source, MANY, codes, dtype="integers")
    assert_reads((MANY, values), MANY, values, dtype=dtype)  # as when one flag serves two files


def test_bits_in_wider_integers_are_refused():
    for dtype in (None, "bits"):
        assert_refused((MANY, BITS.view(np.uint32)), "view of them as uint8", dtype=dtype)


def test_quantised_numbers_are_read_with_a_warning(caplog):
    codes = np.rint(POINTS * 127 / np.abs(POINTS).max()).astype(np.int8)
    assert_reads((MANY, codes), MANY, codes)
    assert "--dtype integers" in caplog.text


@pytest.mark.parametrize(
    ("labels", "rows", "kept"),
    [
        (["Total"], [POINTS.sum(0).round(2)], 60),
        (["Total"], [POINTS.sum(0) + np.arange(32)], 60),
        (["Summe"], [POINTS.sum(0)], 60),
        (["SUM:", "Average"], [POINTS.sum(0), POINTS.mean(0)], 60),
        (["total"], [-POINTS[0]], 61),
        (["<unk>"], [POINTS.mean(0)], 61),
    ],
)
def test_a_closing_total_is_no_word(caplog, labels, rows, kept):
    assert len(read_vectors(([*MANY, *labels], np.vstack([POINTS, *rows]))).words) == kept
    assert ("sum up the others" in caplog.text) == (kept == 60)


@pytest.mark.parametrize(
    ("words", "vectors", "warning"),
    [
        (POINTS[:, 0], POINTS, "are decimal numbers.*--ids"),
        (range(60), POINTS, "numbers of its rows.*--ids"),
        ([f"b'{word}'" for word in MANY], POINTS, "are in quotes"),
        ([f"{word};0.5" for word in MANY], POINTS, "end in a decimal number"),
        (MANY, np.column_stack([np.arange(60), POINTS]), "first dimension holds whole numbers"),
        ([*MANY[1:], "Total"], POINTS, "'Total', was kept as a word"),
        (MANY, np.vstack([np.arange(32), POINTS[1:]]), "head or sum up.*'w0'"),
        (range(100, 160), POINTS, "^$"),
    ],
)
def test_signs_of_a_misread_file(write_vectors, caplog, words, vectors, warning):
    read_vectors(write_vectors("a.vec", words, vectors))
    assert re.search(warning, caplog.text)


def test_what_memory_cannot_hold_is_refused_from_the_header(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=1000))
    np.save(tmp_path / "run.npy", POINTS)
    pq.write_table(pa.table({"id": MANY, "v": list(POINTS)}), tmp_path / "run.parquet")
    for name in ("run.npy", "run.parquet"):
        assert_refused(tmp_path / name, "60 vectors of 32 dimensions, which need")
