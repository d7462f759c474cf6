"""Input beyond each limit, given to the real command under a cap on memory and CPU time."""

import bz2
import gzip
import io
import os
import struct
import subprocess
import sys
import zipfile
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from wordstab.ingest.vectors.formats.fasttext import MAGIC

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce RLIMIT_DATA"),
]

MEMORY_BYTES, CPU_SECONDS = 768 << 20, 30
MEGABYTE = 1 << 20
CORPUS, VECTORS, RUN = ("ingest", "corpus", "c"), ("ingest", "vectors", "v"), ("run",)
GRID = '[[ensembles]]\ncorpora = "c"\n'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def capped(folder, *arguments):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    # Each thread's stack and buffers count as data, so the need would grow with the cores.
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    command = [sys.executable, *arguments]
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | threads,
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )


def gigabyte_of(pattern, start=b"", compress=gzip.compress):
    """Compressed streams may follow one another, so one megabyte is packed once."""
    return compress(start) + compress(pattern * (MEGABYTE // len(pattern))) * 1024


def zip_of_spaces():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b" " * 64 * MEGABYTE)
    return packed.getvalue()


def npy_header(*shape):
    header = io.BytesIO()
    layout = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, layout)
    return header.getvalue()


def parquet_of_zeros():
    """A gigabyte of values, in a few kilobytes."""
    sink = pa.BufferOutputStream()
    row = pa.table(
        {"word": ["a"], "v": pa.FixedSizeListArray.from_arrays(np.zeros(1 << 22), 1 << 22)}
    )
    with pq.ParquetWriter(sink, row.schema) as writer:
        for _ in range(32):
            writer.write_table(row)
    return sink.getvalue().to_pybytes()


def parquet_of_one_cell():
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"text": ["a " * 100 * MEGABYTE]}), sink, compression="zstd")
    return sink.getvalue().to_pybytes()


def conllu_sentence(words):
    return "".join(f"{n}\ta\t_\t_\t_\t_\t_\t_\t_\t_\n" for n in range(1, words + 1))


# By file name: the command, the file's content, and the refusal.
CASES = {
    "words.txt.gz": (CORPUS, lambda: gigabyte_of(b"a "), "expands over 500 times"),
    "spaces.txt.bz2": (CORPUS, lambda: gigabyte_of(b" ", b"a", bz2.compress), "expands over 500"),
    "spaces.zip": (CORPUS, zip_of_spaces, "expands over 500 times"),
    "layers.gz": (
        CORPUS,
        lambda: reduce(lambda data, _: gzip.compress(data), range(50), b"a"),
        "nest over 8 deep",
    ),
    "line.jsonl": (CORPUS, lambda: '{"text": "' + "a" * 65_000_000, "longer than 64,000,000"),
    "deep.jsonl": (CORPUS, lambda: '{"a":' * 1_000_000, "nests too deeply"),
    "array.json": (CORPUS, lambda: '[{"text": [' + '"a", ' * 13_000_000, "longer than 64,000,000"),
    "cell.parquet": (CORPUS, parquet_of_one_cell, "row of over 64,000,000 bytes"),
    "spaces.zst": (CORPUS, lambda: gigabyte_of(b" ", b"a", zstd.compress), "expands over 500"),
    "cue.srt": (CORPUS, lambda: "00:01 --> 00:02\n" + "a\n" * 5_000_000, "over 1,000 lines"),
    "article.txt": (CORPUS, lambda: "1 of 1 DOCUMENT\n" + "a b c\n" * 3_000_000, "over 16,000,000"),
    "scan.xml": (CORPUS, lambda: "<PcGts><TextLine><Unicode>" + "a " * 2_100_000, "in one <pcgts>"),
    "sentence.conllu": (CORPUS, lambda: conllu_sentence(100_001), "over 100,000 words"),
    "laughs.xml": (
        CORPUS,
        lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e12;</a>',
        "defines the entity 'e1'",
    ),
    "entity.xml": (
        CORPUS,
        lambda: f'<!DOCTYPE a [<!ENTITY e "{"a" * 10_001}">]><a>{"&e;" * 200_000}</a>',
        "defines the entity 'e'",
    ),
    "deep.xml": (CORPUS, lambda: "<a>" * 3_000_000, "over 256 deep"),
    "tag.xml": (CORPUS, lambda: "<a><!--" + "a" * 5_000_000, "over 4,000,000 characters"),
    "page.xml": (CORPUS, lambda: "<mediawiki><text>" + "a " * 8_100_000, "over 16,000,000"),
    "wide.vec": (VECTORS, lambda: "2 1000000000\na 1\n", "limit is 4,096"),
    "long.vec": (VECTORS, lambda: "1000000000000 300\na 1\n", "limit is 20,000,000"),
    "word.vec": (VECTORS, lambda: "a" * 2 * MEGABYTE, "over 1 MB"),
    "promise.bin": (VECTORS, lambda: b"19000000 4096\na " + bytes(99), "and found 0"),
    "fasttext.bin": (
        VECTORS,
        lambda: MAGIC + struct.pack("<2i24x4i12x2i12xq", 12, 10**9, 2, 0, 3, 6, 2, 2, -1),
        "limit is 4,096",
    ),
    "promise.npy": (VECTORS, lambda: npy_header(19_000_000, 4096), "cut short"),
    "zeros.npy.gz": (
        VECTORS,
        lambda: gigabyte_of(b"\0", npy_header(1 << 16, 4096)),
        "expands over 500 times",
    ),
    "zeros.parquet": (VECTORS, parquet_of_zeros, "limit is 4,096"),
    "dim.toml": (RUN, lambda: GRID + "dim = 1_000_000_000", "dim is 1000000000"),
    "runs.toml": (RUN, lambda: GRID + "runs = 1_000_000_000", "from 1 to 1,000"),
    "grid.toml": (
        RUN,
        lambda: GRID + "grid = {{ dim = {0}, window = {0}, seed = {0} }}".format([*range(1, 1001)]),
        "limit is 10,000",
    ),
    "rows.tsv": (("ingest", "benchmark", "b"), lambda: "a\tb\t1\n" * 2_000_001, "over 2,000,000"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_needs_little_memory_and_stores_nothing(tmp_path, name):
    command, make, message = CASES[name]
    content = make()
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    result = capped(tmp_path, "-m", "wordstab", *command, name)
    (tmp_path / name).unlink()
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert name in result.stderr and message in result.stderr
    assert not (tmp_path / "wordstab.duckdb").exists()


def test_an_endless_token_is_dropped(tmp_path):
    (tmp_path / "a.txt").write_text(f"one {'a' * (20 * MEGABYTE)} two")
    result = capped(tmp_path, "-m", "wordstab", *CORPUS, "a.txt")
    assert result.returncode == 0 and "of over 100 characters" in result.stderr, result.stderr


def test_the_cap_holds(tmp_path):
    assert "MemoryError" in capped(tmp_path, "-c", f"bytearray({MEMORY_BYTES})").stderr
