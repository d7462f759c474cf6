"""Publishing time and memory, page times, and a load test, all on this machine.

python benchmarks/site.py DATABASE FOLDER [--ensemble GLOB] [--seconds 30] [--reuse] [--cpu]
"""

import argparse
import http.client
import json
import random
import resource
import socket
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np

from wordstab.publish.tables import select

HOST = "127.0.0.1"
CLIENTS = 16
SAMPLES = 200
TIMED_OUT = (b"facets timed out", b"SQL query took too long")
# The words of the most ensembles have the longest pages.
COMMON_WORDS = """
select word, (
    select ensemble from ensembles
    where exists (
        select 1 from neighbor_lists where ensemble = ensembles.ensemble and word = common.word
    )
) as ensemble
from (select word from site_words order by ensembles desc, frequency desc limit ?) as common
"""
CHANGED_WORDS = "select timeline, word from timelines order by change desc limit ?"


def publish(database: Path, folder: Path, ensembles: list[str]) -> None:
    choice = [f"--ensemble={each}" for each in ensembles]
    start = time.perf_counter()
    command = [sys.executable, "-m", "wordstab", "publish", folder, "--db", database, *choice]
    subprocess.run(command, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"publish: {time.perf_counter() - start:.1f} s, "
        f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {peak / 1e9:.2f} GB at most"
    )


def misspelled(word: str, draw: random.Random) -> str:
    """With two letters swapped."""
    place = draw.randrange(max(len(word) - 1, 1))
    return word[:place] + word[place : place + 2][::-1] + word[place + 2 :]


def addresses(folder: Path) -> dict[str, list[str]]:
    """Pages of each kind. Words are drawn at random, so few of their rows are cached."""
    draw = random.Random(0)
    metadata = json.loads((folder / "metadata.json").read_text())["databases"]["wordstab"]
    with closing(sqlite3.connect(folder / "wordstab.db")) as connection:
        connection.row_factory = sqlite3.Row

        def pages(path: str, rows: Iterable[Mapping[str, Any]], **names: str) -> list[str]:
            """`names` has, for each parameter, its column."""
            return [f"{path}?{urlencode({k: row[c] for k, c in names.items()})}" for row in rows]

        def saved(name: str) -> list[sqlite3.Row]:
            return connection.execute(metadata["queries"][name]["sql"], defaultdict(str)).fetchall()

        lists = metadata["tables"]["neighbor_lists"]["row_count"]
        print(f"site: {lists:,} lists of neighbours")
        drawn = [draw.randint(1, lists) for _ in range(SAMPLES)]
        words = [select(connection, "neighbor_lists", rowid=each)[0] for each in drawn]
        for number, row in enumerate(words):
            row |= {
                "start": row["word"][: 1 + number % 3],
                "within": row["ensemble"] * (number % 2),
            }
            row |= {"three": row["word"][:3], "list": 1, "typo": misspelled(row["word"], draw)}
        common = [dict(row) for row in connection.execute(COMMON_WORDS, [SAMPLES])]
        changed = connection.execute(CHANGED_WORDS, [SAMPLES]).fetchall()
        ensembles = select(connection, "ensembles")
        example = urlencode(dict(saved("example-values")[0]))
        kinds = {
            "word": pages("/word", words, ensemble="ensemble", word="word"),
            "word, common": pages("/word", common, ensemble="ensemble", word="word"),
            "word, timeline": pages("/word", changed, timeline="timeline", word="word"),
            "completion": pages(
                "/wordstab/words-beginning.json", words, letters="start", ensemble="within"
            ),
            "search": pages("/search", words, q="three", list="list"),
            "search, misspelled": pages("/search", words, q="typo", list="list"),
            "home and lists": ["/", "/ensembles", "/studies", "/comparisons", "/data", "/guide"],
            "ensemble": pages("/ensemble", ensembles, ensemble="ensemble"),
            "study": pages("/study", select(connection, "studies"), study="study"),
            "comparison": pages(
                "/comparison",
                select(connection, "comparison_summary"),
                a="ensemble_a",
                b="ensemble_b",
            ),
            "contrast": pages("/contrast", saved("contrast-list"), contrast="contrast"),
            "timeline": pages("/timeline", saved("timeline-list"), timeline="timeline"),
            "axis": pages("/axis", select(connection, "axes"), axis="axis"),
            "languages": pages("/languages", saved("language-studies"), study="study"),
            "table": [f"/wordstab/{name}" for name in metadata["tables"] if "site_" not in name],
            "table, narrowed": [
                page
                for name, table in metadata["tables"].items()
                if (key := table.get("first_key")) in ("ensemble", "corpus")
                for page in pages(f"/wordstab/{name}", ensembles[:2], **{key: key})
            ],
            "saved query": [
                f"/wordstab/{name}?{example}"
                for name, query in metadata["queries"].items()
                if query["is_saved"]
            ],
        }
    return {kind: paths for kind, paths in kinds.items() if paths}


@contextmanager
def served(folder: Path) -> Iterator[tuple[int, int]]:
    """The port, and the server's process id."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "datasette", str(folder), "-h", HOST, "-p", str(port)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex((HOST, port)) == 0:
                        break
                time.sleep(0.05)
            print(f"start: {time.perf_counter() - start:.1f} s")
            yield port, server.pid
        finally:
            server.terminate()


def cpu_clock(pid: int) -> Callable[[], float]:
    """Seconds of CPU that all threads of another process have used. Linux alone numbers them so."""
    return partial(time.clock_gettime, (~pid << 3) | 2)


def fetch(
    connection: http.client.HTTPConnection,
    path: str,
    clock: Callable[[], float] = time.perf_counter,
) -> tuple[float, bool]:
    """Milliseconds, and whether the page came whole."""
    start = clock()
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read()
        is_whole = response.status == 200 and not any(text in body for text in TIMED_OUT)
    except (OSError, http.client.HTTPException):
        connection.close()
        is_whole = False
    if not is_whole:
        print(f"failed: {path}")
    return 1000 * (clock() - start), is_whole


def report(name: str, results: list[tuple[float, bool]]) -> None:
    times, errors = [each for each, _ in results], sum(not whole for _, whole in results)
    median, high, most = np.percentile(times, [50, 95, 100])
    print(f"{name:18}{len(times):9}{median:9.0f}{high:9.0f}{most:9.0f}{errors:9}")


def browse(port: int, kinds: list[list[str]], seed: int, until: float) -> list[tuple[float, bool]]:
    draw, results = random.Random(seed), []
    with closing(http.client.HTTPConnection(HOST, port, timeout=30)) as connection:
        while time.monotonic() < until:
            results.append(fetch(connection, draw.choice(draw.choice(kinds))))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("folder", type=Path, help="where to publish")
    parser.add_argument("--ensemble", action="append", default=[])
    parser.add_argument("--seconds", type=float, default=30, help="length of the load test")
    parser.add_argument("--reuse", action="store_true", help="measure the site in FOLDER as it is")
    parser.add_argument(
        "--cpu", action="store_true", help="time single requests by the server's CPU"
    )
    parser.add_argument("--only", default="", help="measure the kinds of page that begin so")
    options = parser.parse_args()
    if not options.reuse:
        publish(options.database, options.folder, options.ensemble)
    kinds = {k: v for k, v in addresses(options.folder).items() if k.startswith(options.only)}
    with served(options.folder) as (port, pid):
        clock = cpu_clock(pid) if options.cpu else time.perf_counter
        print(f"{'milliseconds':18} requests   median      95%     most   errors")
        with closing(http.client.HTTPConnection(HOST, port, timeout=30)) as connection:
            for kind, paths in kinds.items():
                repeated = paths * -(-40 // len(paths))
                report(kind, [fetch(connection, path, clock) for path in repeated])
        if not options.seconds:
            return
        until, mix = time.monotonic() + options.seconds, list(kinds.values())
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(browse, port, mix, seed, until) for seed in range(CLIENTS)]
            report(f"{CLIENTS} clients", [each for client in clients for each in client.result()])


if __name__ == "__main__":
    main()
