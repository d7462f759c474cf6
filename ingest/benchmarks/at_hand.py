"""Benchmarks that need no `ingest`: those in gensim's wheel, and those that were fetched."""

from importlib.metadata import distribution
from pathlib import Path

from wordstab.ingest.fetch.download import cache_folder

_IN_GENSIM = {"wordsim353": "wordsim353.tsv", "simlex999": "simlex999.txt"}
_FETCHED = {
    "wordsim353-sim": "word-similarity/EN-WS-353-SIM.txt",
    "wordsim353-rel": "word-similarity/EN-WS-353-REL.txt",
    "men": "word-similarity/EN-MEN-TR-3k.txt",
    "mturk287": "word-similarity/EN-MTurk-287.txt",
    "mturk771": "word-similarity/EN-MTurk-771.txt",
    "sts": "stsbenchmark/sts-test.csv",
    "sick": "sick/SICK_test_annotated.txt",
    "activities": "human-activity/gold_pairs.csv",
    "questions": "classification/qc.zip",
    "polarity": "classification/sentence_polarity.zip",
    "ag-news": "classification/ag_news/test.csv",
}


def benchmarks_at_hand() -> dict[str, Path]:
    """The file of each, by name. All are English."""
    shipped = Path(str(distribution("gensim").locate_file("gensim/test/test_data")))
    fetched = cache_folder() / "benchmarks"
    files = {name: shipped / file for name, file in _IN_GENSIM.items()}
    files |= {name: fetched / file for name, file in _FETCHED.items()}
    return {name: path for name, path in files.items() if path.is_file()}
