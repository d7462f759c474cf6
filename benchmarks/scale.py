"""Time and memory of the commands as the text, or the number of ensembles, grows. Linux only.

    python benchmarks/scale.py DATA FOLDER [--tokens 1 10 100] [--ensembles 10 100]

DATA holds `english` and `bibles`. FOLDER is made, and keeps the text and the databases.
Memory is the peak of PSS summed over a command's processes, so a shared page counts once.
The resident figure counts it in each process. Both are sampled five times a second.
"""

import argparse
import lzma
import os
import re
import subprocess
import tarfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import psutil
from job import WORDSTAB

import wordstab
from wordstab.db import Database, Row

MILLIONS = (1, 10, 100)
PIECES, PIECE_WORDS = 10_000, 10_000
VOCABULARY = 200_000
TRAINING = {"algorithm": "cbow", "epochs": 1, "runs": 2, "jobs": 2}
FLAGS = [f"--{name}={value}" for name, value in TRAINING.items()]


def texts(data: Path) -> Iterator[bytes]:
    for path in sorted(data.glob("english/*/*.tar.xz")):
        with tarfile.open(path) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    yield re.sub(rb"<[^<>]*>", b"", file.read())
    for path in sorted(data.glob("english/*/*.zip")):
        with zipfile.ZipFile(path) as reviews:
            yield from map(reviews.read, reviews.namelist())
    for path in sorted(data.glob("bibles/*.tsv.xz")):
        yield re.sub(rb"\n[^\t]*\t", b"\n", lzma.decompress(path.read_bytes()))


def pieces(data: Path) -> Iterator[bytes]:
    """Whole lines of about PIECE_WORDS words. The text starts again when it runs out."""
    lines, words = [], 0
    for text in chain(texts(data), texts(data)):
        for line in text.splitlines():
            lines.append(line)
            words += len(line.split())
            while words >= PIECE_WORDS:
                yield b"\n".join(lines)
                lines, words = [], words - PIECE_WORDS


def write_text(data: Path, folder: Path) -> None:
    """Every hundredth piece goes to `1`, every other tenth to `10`, and the rest to `100`."""
    for number, piece in zip(range(PIECES), pieces(data), strict=False):
        part = folder / str(next(size for size in MILLIONS if number % (100 // size) == 0))
        part.mkdir(parents=True, exist_ok=True)
        if piece:
            (part / f"{number:04}.txt").write_text(piece.decode(errors="replace"), "utf-8")


def measure(label: str, db: Path, *words: object) -> float:
    """Prints a command's time and memory, and gives its CPU seconds."""
    started = time.perf_counter()
    process = psutil.Popen(
        [*WORDSTAB, *map(str, words), "--db", str(db)], stdout=subprocess.DEVNULL
    )
    peak = peak_resident = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            # PSS is slow to read, so it is read only when the cheap measure is at a new height.
            resident = sum(each.memory_info().rss for each in family)
            if resident > 1.005 * peak_resident:
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
                peak_resident = resident
        time.sleep(0.2)
    _, status, usage = ended
    if status:
        raise SystemExit(f"{label} failed")
    print(
        f"{label}: {usage.ru_utime + usage.ru_stime:.1f} s CPU, "
        f"{time.perf_counter() - started:.1f} s wall, {peak / 1e6:.0f} MB PSS "
        f"({peak_resident / 1e6:.0f} MB resident)",
        flush=True,
    )
    return usage.ru_utime + usage.ru_stime


def rows(db: Path, relation: str, *order_by: str) -> list[Row]:
    with Database(db).read() as session:
        return session.select(relation, *order_by)


def grow_text(folder: Path, sizes: list[int]) -> None:
    small_database(folder, "warm")  # so that no timing includes compiling the trainer
    databases = {size: folder / f"{size}M.duckdb" for size in sorted(sizes)}
    for size, db in databases.items():
        parts = [folder / "text" / str(part) for part in MILLIONS if part <= size]
        measure(f"ingest {size}M", db, "ingest", "corpus", "text", *parts, "--as-is")
        print("    {tokens:,} tokens, {types:,} words".format(**rows(db, "corpora")[0]))
    words = rows(databases[max(sizes)], "store.corpus_words", "-frequency")
    min_count = max(words[min(VOCABULARY, len(words) - 1)]["frequency"], 5)
    del words
    training = ["train", "text", "--name", "text", *FLAGS, "--min-count", min_count]
    for size, db in databases.items():
        measure(f"train {size}M, --min-count {min_count}", db, *training)
        for run in rows(db, "runs", "run"):
            times = "training {train_seconds:.1f} s, search {search_seconds:.1f} s".format(**run)
            print(f"    run {run['run']}: {run['words']:,} words; {times}")


def grow_ensembles(folder: Path, sizes: list[int]) -> None:
    """Ensembles that differ in their seed, all in one database."""
    db, made = small_database(folder, "ensembles"), 1
    for size in sorted(sizes):
        for seed in range(made, size):
            wordstab.train("text", name=f"e{seed}", seed=seed, db=db, **TRAINING)
        before = rows(db, "runs")
        one_more = ["train", "text", "--name", f"e{size}", "--seed", size, *FLAGS]
        measure(f"add one to {size} ensembles", db, *one_more)
        # A run that was trained again would have another time of creation.
        after = rows(db, "runs")
        print(f"    {sum(run in after for run in before)} of {len(before)} runs untouched")
        measure("word", db, "word", "e0", "time")
        measure("list", db, "list")
        print(f"    database: {db.stat().st_size / 1e6:.0f} MB")
        made = size + 1


def small_database(folder: Path, name: str) -> Path:
    """100,000 tokens of English, and the ensemble e0."""
    db = folder / f"{name}.duckdb"
    wordstab.ingest_corpus("text", sorted((folder / "text" / "1").iterdir())[:10], db=db)
    wordstab.train("text", name="e0", seed=0, db=db, **TRAINING)
    return db


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tokens", nargs="*", type=int, choices=MILLIONS, default=MILLIONS)
    parser.add_argument("--ensembles", nargs="*", type=int, default=[10, 100])
    arguments = parser.parse_args()
    if not (arguments.folder / "text").exists():
        write_text(arguments.data, arguments.folder / "text")
    if arguments.tokens:
        grow_text(arguments.folder, arguments.tokens)
    if arguments.ensembles:
        grow_ensembles(arguments.folder, arguments.ensembles)


if __name__ == "__main__":
    main()
