"""How long the everyday commands take, and whether ingesting needs more memory for more text.

    python benchmarks/commands.py CORPUS

CORPUS is a file or archive that `wordstab ingest corpus` reads, with the word "government" in it.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from job import WORDSTAB, timed

import wordstab


def main(corpus: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def measure(label: str, *words: str, repeats: int = 1, start=WORDSTAB) -> float:
            times = [timed([*start, *words], folder=folder) for _ in range(repeats)]
            median = sorted(times, key=lambda each: each["wall"])[repeats // 2]
            print(label + ": {wall:.2f} s wall, {cpu:.2f} s CPU, {MB} MB".format(**median))
            return median["cpu"]

        measure("--help", "--help", repeats=5)
        for copies in (1, 4):
            db = folder / f"{copies}.duckdb"
            files = [
                shutil.copy(corpus, folder / f"{n}-{Path(corpus).name}") for n in range(copies)
            ]
            cpu = measure(
                f"ingest, {copies} copies",
                "ingest",
                "corpus",
                "c",
                *map(str, files),
                *(["--as-is"] if copies > 1 else []),
                "--db",
                str(db),
            )
            tokens = wordstab.list_contents(db=db)[0]["tokens"]
            print(f"    {tokens:,} tokens, {cpu / tokens * 1e6:.2f} CPU seconds a million")
        measure("train", "train", "c", "--vary", "seed", "--epochs", "5", "--db", "1.duckdb")
        measure("word", "word", "c", "government", "--db", "1.duckdb", repeats=5)
        measure("list", "list", "--db", "1.duckdb", repeats=5)
        measure("sql", "sql", "select 1", "--db", "1.duckdb", repeats=5)
        imports = "import duckdb, numpy, pyarrow, typer"
        measure(imports, "-c", imports, repeats=5, start=[sys.executable])
        measure("export", "export", "parquet", "--db", "1.duckdb")
        measure("demo", "demo", "--no-serve")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
