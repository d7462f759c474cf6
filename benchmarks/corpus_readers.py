"""CPU time and peak memory of reading corpora, with nothing stored.

Usage: python benchmarks/corpus_readers.py PATH... [--options JSON]
"""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

from wordstab.ingest.corpora.reader import read_corpus
from wordstab.reading import ReadingOptions


def measure(path: Path, options: ReadingOptions) -> str:
    started = time.process_time()
    documents = tokens = 0
    for document in read_corpus([path], options, "eng"):
        documents += 1
        tokens += sum(len(sentence.tokens) for sentence in document.sentences)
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
