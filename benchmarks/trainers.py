"""CPU seconds of the native trainers and their peers, side by side. Prints a Markdown table."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from peers import gensim_run, native_run, read_corpus, stanford_run, write_text

from wordstab.arrays import EncodedCorpus
from wordstab.compute.training.text import training_text
from wordstab.options.settings import Settings

WORD2VEC = [
    Settings(algorithm=algorithm, dim=dim)
    for algorithm in ("skipgram", "cbow")
    for dim in (100, 300)
]
HEADER = ("trainer", "epochs", "peer's mode", "peer", "ours", "ratio")


def rows(corpus: EncodedCorpus, file: Path, options: argparse.Namespace) -> Iterator[list[str]]:
    text = training_text(corpus, Settings().min_count)
    opening = training_text(corpus, 1, np.arange(min(100, corpus.sentence_count)))
    trainers = [replace(settings, epochs=options.epochs) for settings in WORD2VEC]
    if options.glove_build:
        trainers.append(Settings(algorithm="glove", epochs=options.passes))
    for settings in trainers:
        native_run(opening, settings, 1)  # loads the compiled kernels
        # Ours runs before and after the peer, so that a drift in the machine's speed hits both.
        ours = [native_run(text, settings, 1)[1]]
        if settings.algorithm == "glove":
            peers = {"1 thread": stanford_run(options.glove_build, file, settings, 1)[1]}
        else:
            peers = {mode: gensim_run(file, settings, 1, mode)[1] for mode in ("memory", "file")}
        ours.append(native_run(text, settings, 1)[1])

        mode, peer = min(peers.items(), key=lambda item: item[1]["train"])
        for step, seconds in peer.items():
            own = mean(run[step] for run in ours)
            names = [f"{settings.algorithm} {settings.dim}", str(settings.resolved_epochs)]
            if step == "prepare":
                names = [f"{settings.algorithm} counting", ""]
            yield [*names, mode, f"{seconds:.1f}", f"{own:.2f}", f"{seconds / own:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("corpus", help="the name of a corpus in the database")
    parser.add_argument("--glove-build", type=Path, help="the folder of Stanford's programs")
    parser.add_argument("--epochs", type=int, help="for skip-gram and CBOW, on both sides")
    parser.add_argument("--passes", type=int, help="for GloVe, on both sides")
    options = parser.parse_args()

    corpus = read_corpus(options.database, options.corpus)
    print(f"{options.corpus}: {len(corpus.tokens):,} tokens\n")
    print("|", " | ".join(HEADER), "|\n|" + " --- |" * len(HEADER))
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(corpus, write_text(corpus, Path(folder) / "text"), options):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
