"""Time the regression of a trained study, and show that memory stays flat as languages are added.

python benchmarks/languages.py regression DB STUDY
python benchmarks/languages.py memory BIBLE_FILE
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pycountry


def measure(*arguments: object) -> str:
    """Run a command: its times, and the peak memory of its processes together."""
    command = [sys.executable, "-m", "wordstab", *map(str, arguments)]
    start, peak, cpu = time.perf_counter(), 0, {}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        time.sleep(0.05)
    if process.returncode:
        sys.exit(process.returncode)
    wall = time.perf_counter() - start
    return f"{wall:.1f} s wall, {sum(cpu.values()):.1f} s CPU, {peak / 1e6:,.0f} MB"


def regression(options: argparse.Namespace, scratch: Path) -> None:
    db = shutil.copy(options.db, scratch / "copy.duckdb")
    for study in options.studies:
        # Another seed than the study's, or the stored result would be returned.
        print(f"{study}: {measure('analyze', 'languages', study, '--seed', 2, '--db', db)}")


def memory(options: argparse.Namespace, scratch: Path) -> None:
    """One Bible under many names, so that only the number of corpora changes."""
    for count in options.counts:
        folder, db = scratch / str(count), scratch / f"{count}.duckdb"
        folder.mkdir()
        for number in range(count):
            shutil.copy(options.bible, folder / f"copy{number}{''.join(options.bible.suffixes)}")
        codes = [language.alpha_3 for language in pycountry.languages][:count]
        index = "".join(f"copy{number},{code}\n" for number, code in enumerate(codes))
        (folder / "index.csv").write_text(f"file,iso639_3\n{index}")
        print(f"{count} languages, ingest: {measure('ingest', 'bibles', folder, '--db', db)}")
        settings = ("--algorithm", "cbow", "--dim", 300, "--runs", 2, "--jobs", 1, "--study", "all")
        print(f"{count} languages, train: {measure('train', '*', *settings, '--db', db)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("regression")
    command.add_argument("db", type=Path)
    command.add_argument("studies", nargs="+")
    command.set_defaults(run=regression)
    command = commands.add_parser("memory")
    command.add_argument("bible", type=Path)
    command.add_argument("--counts", type=int, nargs="+", default=[4, 32])
    command.set_defaults(run=memory)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.run(options, Path(scratch))
