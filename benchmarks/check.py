"""Time and memory of the whole `wordstab check` command, on made-up catalogues.

    python benchmarks/check.py [--words 50000] [--dim 300] [--format parquet|npy] [--sample N]
                               [--copies N] [--faiss]

B is A with a little noise. With --copies, so many items share one vector, first on both sides and
then in B alone. With --faiss, two bare FAISS searches of the same size are timed too.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from job import WORDSTAB, timed

BLOCK = 20_000


def blocks(words, dim, noise, copies):
    """A block at a time, since a command's peak memory starts at that of its parent."""
    random, own = np.random.default_rng(0), np.random.default_rng(1)
    topics = random.standard_normal((1000, dim), np.float32)
    for start in range(0, words, BLOCK):
        size = min(BLOCK, words - start)
        block = topics[random.integers(1000, size=size)]
        block += random.standard_normal((size, dim), np.float32)
        block += noise * own.standard_normal((size, dim), np.float32)
        block[: max(copies - start, 0)] = topics[0]
        yield np.arange(start, start + size), block


def write(path, words, dim, noise, copies):
    if path.suffix == ".npy":
        path.with_suffix(".ids.txt").write_text("".join(f"item{n}\n" for n in range(words)))
        with path.open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": (words, dim)}
            np.lib.format.write_array_header_1_0(file, header)
            file.writelines(block.data for _, block in blocks(words, dim, noise, copies))
        return
    schema = pa.schema({"item_id": pa.int64(), "embedding": pa.list_(pa.float32(), dim)})
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for ids, block in blocks(words, dim, noise, copies):
            lists = pa.FixedSizeListArray.from_arrays(block.ravel(), dim)
            writer.write_table(pa.table([ids, lists], schema=schema))


def faiss_seconds(words, dim):
    import faiss

    vectors = np.vstack([block for _, block in blocks(words, dim, 0, 0)])
    started = time.process_time()
    for _ in "ab":
        faiss.normalize_L2(vectors)
        faiss.knn(vectors, vectors, 11, faiss.METRIC_INNER_PRODUCT)
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--format", choices=["parquet", "npy"], default="parquet")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--copies", type=int, default=0)
    parser.add_argument("--faiss", action="store_true")
    options = parser.parse_args()
    cases = {"no copies": (0, 0)}
    if copies := options.copies:
        cases |= {"copies in both": (copies, copies), "copies in B": (0, copies)}
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{side}.{options.format}") for side in "ab"]
        for label, counts in cases.items():
            for file, noise, count in zip(files, (0, 0.05), counts, strict=True):
                write(file, options.words, options.dim, noise, count)
            flags = ["--sample", str(options.sample)] if options.sample else []
            command = [*WORDSTAB, "check", *map(str, files), "--min-overlap", "0", *flags]
            found = timed(command, folder=Path(name))
            print(
                f"{label}: {found['wall']:.1f} s, {found['cpu']:.1f} s of CPU, {found['MB']} MB "
                f"for files of {files[0].stat().st_size >> 20} MB each",
                flush=True,
            )
    if options.faiss:
        print(f"two FAISS searches: {faiss_seconds(options.words, options.dim):.1f} s of CPU")


if __name__ == "__main__":
    main()
