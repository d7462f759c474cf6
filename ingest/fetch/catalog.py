"""What can be fetched: the pins in the CSV files beside this one, and whom to credit."""

import csv
from collections import defaultdict
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath

from wordstab.errors import InputError, did_you_mean

_SPEECHES = (
    "State of the Union addresses: works of the US government, in the public domain, compiled by "
    "the stdlib authors. PDDL 1.0 and CC0."
)

# For each collection, a glob on its files and the credit for them.
CREDITS = {
    "bibles": {
        "*": "The Bible in 100 languages: Christos Christodoulopoulos and Mark Steedman (2015). "
        "CC0 1.0.",
    },
    "sotu": {"*": _SPEECHES},
    "english": {
        "encyclopedia*": "English Wikipedia: its contributors, at the address in each article. "
        "CC BY-SA 3.0.",
        "fiction*": "English Novel Corpus (ELTeC-eng): Lou Burnard, editor, COST Action Distant "
        "Reading. Texts in the public domain, markup CC BY 4.0.",
        "news*": "Reuters-21578, Distribution 1.0: copyright Reuters Ltd. For research only.",
        "reviews*": "Polarity Dataset 2.0: Pang and Lee (2004). CC BY 4.0.",
        "science*": "ScisummNet and CL-SciSumm: Yasunaga and others (2019), Chandrasekaran and "
        "others (2019). CC BY 4.0; the papers are their authors', CC BY-NC-SA 3.0.",
        "speeches*": _SPEECHES,
    },
    "treebanks": {
        "en_ewt/*": "UD English EWT: Silveira, Dozat, Manning and others. Annotations "
        "CC BY-SA 4.0.",
        "en_gum/*": "UD English GUM: Amir Zeldes, Siyao Peng and the GUM annotators. "
        "CC BY-NC-SA 4.0.",
    },
    "paraphrases": {
        "edinburgh/*": "Edinburgh++: Cohn, Callison-Burch and Lapata (2008), corrected by Thadani, "
        "Martin and White (2012). Apache 2.0.",
        "mrpc/*": "MRPC: Dolan and Brockett (2005), Microsoft Research. Non-commercial use.",
        "multimwa/*": "MultiMWA: Lan, Jiang and Xu (2021). No licence stated.",
        "ppdb*": "PPDB 2.0 and its ratings: Pavlick and others (2015) and their raters. Third "
        "parties' copies, with no licence stated.",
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


@cache
def pins(collection: str) -> list[Pin]:
    if collection not in CREDITS:
        raise InputError(
            f"There is no collection {collection!r}; choose one of {', '.join(CREDITS)}."
        )
    with Path(__file__).with_name(f"{collection}.csv").open(encoding="utf-8", newline="") as file:
        own = [Pin(**row) for row in csv.DictReader(file)]
    if collection == "english":  # the tutorial's speeches are one of its domains
        own += [replace(pin, file=f"speeches-sotu/{pin.file}") for pin in pins("sotu")]
    return own


def pinned_under(collection: str, glob: str) -> dict[PurePosixPath, list[Pin]]:
    """The files and folders that a glob will find once all is fetched, each with its pins."""
    wanted, found = PurePosixPath(glob).parts, defaultdict(list)
    for pin in pins(collection):
        start = pin.file.split("/")[: len(wanted)]
        if len(start) == len(wanted) and all(map(fnmatchcase, start, wanted)):
            found[PurePosixPath(*start)].append(pin)
    return dict(sorted(found.items()))


def near_paths(collection: str, typed: str) -> str:
    """A sentence that names what the collection has in place of a path that it lacks."""
    depth = len(PurePosixPath(typed).parts)
    names = [str(path) for path in pinned_under(collection, "*/" * depth)]
    return did_you_mean(typed, names)
