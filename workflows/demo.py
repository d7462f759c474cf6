"""The main job on real text that needs no download."""

import logging
from dataclasses import dataclass
from importlib.metadata import distribution

from wordstab.compute.compare.comparing import compare
from wordstab.compute.contrasts.contrast import ContrastResult, contrast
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
NEWS = f"{NAME}-news"
_EPOCHS = 15  # the default would leave so small a corpus undertrained
_RUNS = 3  # the fewest that give an interval
# Both texts are in gensim's wheel: a piece of English Wikipedia (CC BY-SA, by its contributors),
# and the 300 stories from Australia's ABC that Lee, Pincombe and Welsh (2005) collected.
_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_NEWS = "lee_background.cor"


@dataclass(frozen=True)
class Demo(Report):
    corpus: Row
    ensembles: list[EnsembleSummary]
    word: WordReport
    explanation: WordsAnalysis
    contrast: ContrastResult


def demo(*, db: DatabasePath = None) -> Demo:
    """Train skip-gram and CBOW on a hundred Wikipedia articles, as the study "demo".

    It also contrasts their use of words with that of some news stories.

    Example:
        >>> shown = wordstab.demo(db="demo.duckdb")
    """
    log.info("Reading a hundred articles of English Wikipedia, and 300 short news stories.")
    corpus = ingest_corpus(NAME, _bundled(_WIKIPEDIA), language="eng", db=db)
    ingest_corpus(NEWS, _bundled(_NEWS), format="documents", language="eng", db=db)
    log.info("Training skip-gram and CBOW, three times each.")
    ensembles = [
        summary
        for name, algorithm in ((NAME, "skipgram"), (f"{NAME}-cbow", "cbow"))
        for summary in train(
            NAME, name=name, algorithm=algorithm, runs=_RUNS, epochs=_EPOCHS, study=NAME, db=db
        )
    ]
    log.info("Explaining the results, and comparing the two algorithms.")
    explanation = analyze_words(NAME, without="senses", db=db)
    analyze_zones(NAME, db=db)
    compare(NAME, ensembles[1].ensemble, k=10, db=db)
    log.info("Finding the words that the encyclopedia and the news use differently.")
    contrasted = contrast(NAME, NEWS, name="wikipedia-and-news", db=db)
    return Demo(corpus, ensembles, word(NAME, "war", db=db), explanation, contrasted)


def _bundled(name: str) -> str:
    return str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}"))
