"""Time and memory of reading vectors in each format.

python benchmarks/vector_readers.py [--words 1000000] [--dim 100] [FORMAT...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from job import timed

READ = "import sys, wordstab.ingest.vectors.reading as r; r.read_vectors(sys.argv[1])"
FORMATS = [
    "vec", "vec.zip", "bin", "r.txt", "csv", "lists.csv", "projector.tsv", "jsonl", "parquet",
    "parts", "arrow", "npy", "npz", "safetensors",
]  # fmt: skip


def write(path, words, dim):
    """In a process of its own, since a command's peak memory starts at that of its parent."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq
    from pyarrow import feather

    vectors = np.random.default_rng(0).standard_normal((words, dim), np.float32)
    ids = [f"w{row}" for row in range(words)]
    path.with_name("ids.txt").write_text("\n".join(ids))
    table = pa.table({"word": ids, "v": pa.FixedSizeListArray.from_arrays(vectors.ravel(), dim)})
    names = [f"V{n + 1}" for n in range(dim)]

    def lines(header, pattern, separator):
        # A thousand rows are spelled out and used in turn, which reads no faster.
        rows = [separator.join(f"{value:.6f}" for value in row) for row in vectors[:1000]]
        yield header
        yield from (pattern.format(word, rows[n % 1000]) + "\n" for n, word in enumerate(ids))

    kind = path.name.partition(".")[2]
    texts = {
        "vec": (f"{words} {dim}\n", "{} {}", " "),
        "r.txt": (" ".join(map(json.dumps, names)) + "\n", '"{}" {}', " "),
        "csv": (",".join(["word", *names]) + "\n", "{},{}", ","),
        "lists.csv": ("word,v\n", '{},"[{}]"', ", "),
        "projector.tsv": ("", "{1}", "\t"),
        "jsonl": ("", '{{"id": "{}", "v": [{}]}}', ", "),
    }
    with path.open("wb") if kind != "parts" else tempfile.TemporaryFile() as file:
        if kind in texts:
            file.writelines(map(str.encode, lines(*texts[kind])))
        elif kind == "vec.zip":
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr("a.vec", "".join(lines(*texts["vec"])))
        elif kind == "bin":
            file.write(f"{words} {dim}\n".encode())
            file.writelines(
                f"{w} ".encode() + v.tobytes() for w, v in zip(ids, vectors, strict=True)
            )
        elif kind == "safetensors":
            tensor = {"dtype": "F32", "shape": vectors.shape, "data_offsets": [0, vectors.nbytes]}
            header = json.dumps({"v": tensor}).encode()
            file.writelines([len(header).to_bytes(8, "little"), header, vectors.data])
        else:
            {
                "parquet": lambda: pq.write_table(table, file),
                "parts": lambda: pq.write_to_dataset(
                    table, path, max_rows_per_file=50_000, row_group_size=50_000
                ),
                "arrow": lambda: feather.write_feather(table, file),
                "npy": lambda: np.save(file, vectors),
                "npz": lambda: np.savez(file, words=ids, vectors=vectors),
            }[kind]()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=FORMATS)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        return write(options.write, options.words, options.dim)
    print(f"The vectors take {4 * options.words * options.dim >> 20} MB.")
    for kind in options.formats:
        with tempfile.TemporaryDirectory() as name:
            path = Path(name, f"a.{kind}")
            subprocess.run([sys.executable, *sys.argv, "--write", path], check=True)
            found = timed([sys.executable, "-c", READ, str(path)], folder=Path(name))
            print(f"{kind}: {found['cpu']:.1f} s of CPU, {found['MB']} MB", flush=True)
    return None


if __name__ == "__main__":
    main()
