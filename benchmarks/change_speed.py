"""What `contrast` and `timeline` cost, beside training two ensembles and running `compare`.

python benchmarks/change_speed.py DATA [--only sotu un]
"""

import argparse
import tempfile
from pathlib import Path

from change_support import SOURCES
from job import WORDSTAB, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", nargs="+", choices=["sotu", "un"], default=["sotu", "un"])
    parser.add_argument("--keep", type=Path, help="a folder for the databases")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            measure(name, options.data, options.keep or Path(scratch))


def measure(name: str, data: Path, folder: Path) -> None:
    def run(*lines: str) -> str:
        commands = ([*WORDSTAB, *line.split(), "--db", f"{name}.duckdb"] for line in lines)
        return "{wall:.0f} s, {cpu:.0f} s of CPU, {MB} MB".format(**timed(*commands, folder=folder))

    path, reading = SOURCES[name]
    cut, cluster = (1900, "president") if name == "sotu" else (1990, "country")
    run(f"ingest corpus c {data / path} --name-pattern {reading['name_pattern']} --language en")
    design = f"c --by year --cluster {cluster}"
    print(name, "contrast:", run(f"contrast {design} --breaks {cut}"), flush=True)
    print(name, "the test alone:", run(f"contrast {design} --breaks {cut} --name again"))
    print(name, "timeline, the test alone:", run(f"timeline {design}"), flush=True)
    if name == "sotu":
        run(f"ingest subset a c --where year<{cut}", f"ingest subset b c --where year>={cut}")
        print(name, "train and compare:", run("train a b", "compare a b"))


if __name__ == "__main__":
    main()
