"""CPU time and peak memory of reading corpora, with nothing stored.

Usage: python benchmarks/corpus_readers.py PATH... [--options JSON]
"""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

from wordstab.ingest.corpora.reader import Reading
from wordstab.ingest.corpora.workers import rare_collections
from wordstab.options.reading import ReadingOptions


def measure(path: Path, options: ReadingOptions) -> str:
    started = time.process_time()
    documents = tokens = 0
    reading = Reading(options, "eng")
    with rare_collections():
        for batch in reading.batches(reading.chunks([path])):
            documents += sum(part.is_first for part in batch.parts)
            tokens += len(batch.tokens)
    seconds = time.process_time() - started
    return f"{documents:,} documents, {tokens:,} tokens, {seconds / tokens * 1e6:.2f} s a million"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--options", type=json.loads, default={}, help="of ReadingOptions")
    arguments = parser.parse_args()
    for each in arguments.paths:
        print(f"{each.name}: {measure(each, ReadingOptions(**arguments.options))}", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak >> (20 if sys.platform == 'darwin' else 10)} MB")
