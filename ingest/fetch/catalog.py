"""What can be fetched: the pins in the CSV files beside this one, and whom to credit."""

import csv
from dataclasses import dataclass
from pathlib import Path

# For each collection, a glob on its files and the credit for them.
CREDITS = {
    "bibles": {
        "*": "The Bible in 100 languages: Christos Christodoulopoulos and Mark Steedman (2015). "
        "CC0 1.0.",
    },
    "sotu": {
        "*": "State of the Union addresses: works of the US government, in the public domain, "
        "compiled by the stdlib authors. PDDL 1.0 and CC0.",
    },
    "wals": {
        "*": "The World Atlas of Language Structures Online: Matthew S. Dryer and Martin "
        "Haspelmath, editors (2013), https://wals.info. CC BY 4.0.",
    },
    "lexicons": {
        "Concreteness*": "Concreteness ratings: Brysbaert, Warriner and Kuperman (2014) and their "
        "raters. A third party's copy, with no licence stated.",
        "brown*": "Brown corpus: Francis and Kucera, Brown University. Non-commercial use.",
        "stopwords*": "Stopword lists: the Snowball project and others, from NLTK. No licence "
        "stated.",
        "cmudict*": "CMU Pronouncing Dictionary: Carnegie Mellon University, under the LICENSE of "
        "cmusphinx/cmudict.",
        "universal*": "Universal tag maps: Petrov, Das and McDonald (2012). No licence stated.",
        "wordnet*": "WordNet 3.0: Princeton University (2006), under the WordNet licence.",
    },
    "benchmarks": {
        "*ag_news*": "AG News: Antonio Gulli; Zhang, Zhao and LeCun (2015). Non-commercial use.",
        "*qc.zip": "TREC question classes: Li and Roth (2002). No licence stated.",
        "*polarity*": "Sentence polarity: Pang and Lee (2005). CC BY 4.0.",
        "human-activity*": "Human activity pairs: Wilson and Mihalcea (2017). No licence stated.",
        "sick*": "SICK: Marelli and others (2014). CC BY-NC-SA 3.0.",
        "sts*": "STS Benchmark: Cer and others (2017). Scores CC BY-SA 4.0; for the texts, see "
        "its LICENSE.txt.",
        "*MEN*": "MEN: Bruni, Tran and Baroni (2014). No licence stated.",
        "*MTurk-287*": "MTurk-287: Radinsky and others (2011). No licence stated.",
        "*MTurk-771*": "MTurk-771: Halawi and others (2012). No licence stated.",
        "*SIMLEX*": "SimLex-999: Hill, Reichart and Korhonen (2015). No licence stated.",
        "*WS-353*": "WordSim-353: Finkelstein and others (2002), split by Agirre and others "
        "(2009). No licence stated.",
    },
}


@dataclass(frozen=True)
class Pin:
    file: str  # within the collection's folder
    repo: str
    commit: str
    path: str
    git_blob_sha1: str
    iso639_3: str = ""

    @property
    def address(self) -> str:
        return f"{self.repo}/{self.commit}/{self.path}"


def pins(collection: str) -> list[Pin]:
    with Path(__file__).with_name(f"{collection}.csv").open(encoding="utf-8", newline="") as file:
        return [Pin(**row) for row in csv.DictReader(file)]
