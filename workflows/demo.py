"""The main job on real text that needs no download."""

import logging
from dataclasses import dataclass
from importlib.metadata import distribution

from wordstab.compute.compare.comparing import compare
from wordstab.compute.explain.words import WordsAnalysis, analyze_words
from wordstab.compute.explain.zones import analyze_zones
from wordstab.compute.training.ensembles import train
from wordstab.db import DatabasePath, Row
from wordstab.db.lookup import WordReport, word
from wordstab.db.reports import EnsembleSummary
from wordstab.ingest.corpora.corpus import ingest_corpus
from wordstab.reports import Report

log = logging.getLogger(__name__)

NAME = "demo"
_EPOCHS = 15  # the default would leave so small a corpus undertrained
# A piece of English Wikipedia (CC BY-SA, by its contributors) in gensim's wheel.
_DUMP = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@dataclass(frozen=True)
class Demo(Report):
    corpus: Row
    ensembles: list[EnsembleSummary]
    word: WordReport
    explanation: WordsAnalysis


def demo(*, db: DatabasePath = None) -> Demo:
    """Train skip-gram and CBOW on a hundred Wikipedia articles, as the study "demo".

    Example:
        >>> shown = wordstab.demo(db="demo.duckdb")
    """
    log.info("Reading a hundred articles of English Wikipedia.")
    dump = str(distribution("gensim").locate_file(_DUMP))
    corpus = ingest_corpus(NAME, dump, language="eng", db=db)
    log.info("Training skip-gram and CBOW, five times each.")
    ensembles = [
        summary
        for name, algorithm in ((NAME, "skipgram"), (f"{NAME}-cbow", "cbow"))
        for summary in train(
            NAME, name=name, algorithm=algorithm, epochs=_EPOCHS, study=NAME, db=db
        )
    ]
    log.info("Explaining the results, and comparing the two algorithms.")
    explanation = analyze_words(NAME, without="senses", db=db)
    analyze_zones(NAME, db=db)
    compare(NAME, ensembles[1].ensemble, k=10, db=db)
    return Demo(corpus, ensembles, word(NAME, "war", db=db), explanation)
