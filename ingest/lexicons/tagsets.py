"""The tags of the Brown corpus, the Penn Treebank and the universal sets, as UD tags."""

import re
from functools import lru_cache

from wordstab.arrays import UNIVERSAL_TAGS

# The two sets give no tag two meanings.
_BROWN_AND_PENN = {
    "ADJ": "AP JJ JJR JJS JJT OD",
    "ADP": "IN RP",
    "ADV": "QL QLP RB RBR RBS RBT RN WQL WRB",
    "AUX": "BE BED BEDZ BEG BEM BEN BER BEZ DO DOD DOZ HV HVD HVG HVN HVZ MD",
    "CCONJ": "CC",
    "DET": "ABL ABN ABX AT DT DTI DTS DTX PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS NR NRS",
    "NUM": "CD",
    "PART": "* POS TO",
    "PRON": "EX PN PP PPL PPLS PPO PPS PPSS PRP WP WPO WPS",
    "PROPN": "NNP NNPS NP NPS",
    "PUNCT": ", : ( ) -- ' '' `` -LRB- -RRB- HYPH",
    "SCONJ": "CS",
    "SYM": "$ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS NIL",
}
# The twelve tags of Petrov, Das and McDonald, and the names that tables of norms use.
_OTHER_NAMES = {
    "ADJ": "ADJECTIVE",
    "ADP": "PREPOSITION",
    "ADV": "ADVERB",
    "CCONJ": "CONJ CONJUNCTION",
    "DET": "ARTICLE DETERMINER",
    "INTJ": "INTERJECTION",
    "NUM": "NUMBER NUMERAL",
    "PART": "PRT PARTICLE",
    "PRON": "PRONOUN",
    "PROPN": "NAME",
    "PUNCT": ".",
}


def _by_tag(table: dict[str, str]) -> dict[str, str]:
    return {tag: universal for universal, tags in table.items() for tag in tags.split()}


UNIVERSAL_NAMES = {tag: tag for tag in UNIVERSAL_TAGS} | _by_tag(_OTHER_NAMES)
_KNOWN = _by_tag(_BROWN_AND_PENN) | UNIVERSAL_NAMES


@lru_cache(maxsize=4096)
def universal_tag(tag: str) -> str | None:
    """The UD tag for an upper-case tag, or None if it is of no set that is known here."""
    if tag.startswith("FW-"):
        return "X"
    # Brown marks titles, headlines and citations, joins a contraction's tags with a plus, and
    # adds a star for "not" and a dollar for a possessive.
    first = re.sub(r"(-(TL|HL|NC|T|N))+$", "", re.split(r"[+|]", tag)[0])
    return _KNOWN.get(tag) or _KNOWN.get(first) or _KNOWN.get(first.rstrip("*$"))
