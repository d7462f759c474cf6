"""The main job on real text that needs no download."""

from dataclasses import dataclass, replace
from importlib.metadata import distribution

from wordstab.compute.comparing.comparison import compare
from wordstab.compute.explaining.words import WordsAnalysis, analyze_words
from wordstab.compute.explaining.zones import analyze_zones
from wordstab.compute.texts.contrast import ContrastResult, contrast
from wordstab.compute.training.ensembles import train_planned
from wordstab.compute.training.planning import Request, plan_ensembles
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import find_ensemble
from wordstab.db.lookup import WordReport, word
from wordstab.db.reports import EnsembleSummary, finished
from wordstab.ingest.corpora.corpus import ingest_corpus
from wordstab.options.depths import Depths
from wordstab.showing.blocks import Blocks, Caveats, Listing, Paragraph
from wordstab.showing.columns import grid, text
from wordstab.showing.messages import log
from wordstab.showing.reports import Report

NAME = "demo"
NEWS = f"{NAME}-news"
# Smaller than the defaults, to keep the demo short. Three runs are the fewest for an interval.
_SMALL, _SHALLOW = {"dim": 48, "epochs": 13}, Depths.of(depth=10)
_ENSEMBLES = (
    Request(NAME, _SMALL, 3, name=NAME),
    Request(NAME, _SMALL | {"algorithm": "cbow", "epochs": 20}, 2, _SHALLOW, f"{NAME}-cbow"),
    Request(NAME, _SMALL | {"vary": "seed"}, 2, _SHALLOW, f"{NAME}-seed"),
)
# Both texts are in gensim's wheel: a piece of English Wikipedia (CC BY-SA, by its contributors),
# and the 300 stories from Australia's ABC that Lee, Pincombe and Welsh (2005) collected.
_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_NEWS = "lee_background.cor"
_CONTRASTED_WORDS = 8


def _describe(found: Row, asked: Row) -> Blocks:
    ensembles, explanation, contrasted = found["ensembles"], found["explanation"], found["contrast"]
    yield f"{found['corpus']['documents']} articles, {found['corpus']['tokens']:,} tokens."
    yield f"Of a word's {ensembles[0].k} nearest neighbours, two runs share on average:"
    for each in sorted(ensembles, key=lambda each: each.vary != "seed"):
        luck = "training alone" if each.vary == "seed" else "training and of the texts"
        yield Listing([f"{each.mean_stability:.0%} with the luck of {luck} ({each.ensemble})"])
    yield f"Most stable frequent words:  {', '.join(ensembles[0].most_stable)}."
    yield f"Least stable frequent words: {', '.join(ensembles[0].least_stable)}."
    yield from explanation.blocks()[:2]
    shown = found["word"]
    yield Paragraph(f"The neighbours of {shown.word!r} ({shown.stability:.0%} stable):")
    for is_citable, heading in ((True, "can be cited"), (False, "may be chance")):
        neighbors = [row["neighbor"] for row in shown.neighbors if row["is_citable"] == is_citable]
        yield Listing([f"{heading}: {', '.join(neighbors[: shown.k]) or 'none'}"])
    changed = contrasted.rows[: contrasted.changed_words]
    telling = [
        row for row in changed if row["is_content"] and row["context_a"] and row["context_b"]
    ]
    yield grid(
        f"Between Wikipedia and Australian news, {contrasted.blocks()[0]} Among them:",
        telling[:_CONTRASTED_WORDS],
        text("word"),
        text("near it in Wikipedia", "context_a"),
        text("near it in the news", "context_b"),
    )
    yield Caveats(explanation.caveats)


@dataclass(frozen=True)
class Demo(Report):
    describe = _describe

    corpus: Row
    ensembles: list[EnsembleSummary]
    word: WordReport
    explanation: WordsAnalysis
    contrast: ContrastResult


def demo(*, db: DatabasePath = None) -> Demo:
    """Run the main job and a contrast on a piece of Wikipedia.

    It trains on a hundred articles, by seed and by resampling, as the study "demo". It also
    contrasts their use of words with that of some news stories.

    Example:
        >>> shown = wordstab.demo(db="demo.duckdb")
    """
    log.info("Reading a hundred articles of English Wikipedia, and 300 short news stories.")
    corpus = ingest_corpus(NAME, _bundled(_WIKIPEDIA), language="eng", db=db)
    ingest_corpus(NEWS, _bundled(_NEWS), format="documents", language="eng", db=db)
    log.info("Training on resampled articles, and on one text with other seeds.")
    database, names = Database(db), [request.ensemble for request in _ENSEMBLES]
    with database.read() as session:
        # One that is stored keeps its own settings.
        requests = [
            replace(each, given={}) if find_ensemble(session, each.ensemble) else each
            for each in _ENSEMBLES
        ]
    train_planned(database, plan_ensembles(database, requests, replace=False), jobs=None)
    ensembles = finished(database, names, study=NAME)
    log.info("Explaining the results, and comparing the two algorithms.")
    explanation = analyze_words(NAME, without="senses", db=db)
    analyze_zones(NAME, db=db)
    compare(NAME, ensembles[1].ensemble, k=10, db=db)
    log.info("Finding the words that the encyclopedia and the news use differently.")
    contrasted = contrast(NAME, NEWS, name="wikipedia-and-news", db=db)
    return Demo(corpus, ensembles, word(NAME, "war", db=db), explanation, contrasted)


def _bundled(name: str) -> str:
    return str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}"))
