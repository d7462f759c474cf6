"""CPU time and peak memory of reading corpora, with nothing stored.

Usage: python benchmarks/corpus_readers.py PATH...
"""

import resource
import sys
import time
from pathlib import Path

from wordstab.ingest.corpora.reader import read_corpus
from wordstab.reading import ReadingOptions


def measure(path: Path) -> str:
    started = time.process_time()
    documents = tokens = 0
    for document in read_corpus([path], ReadingOptions(), "eng"):
        documents += 1
        tokens += sum(len(sentence.tokens) for sentence in document.sentences)
    seconds = time.process_time() - started
    return f"{documents:,} documents, {tokens:,} tokens, {seconds / tokens * 1e6:.2f} s a million"


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(f"{argument}: {measure(Path(argument))}", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak >> (20 if sys.platform == 'darwin' else 10)} MB")
