"""The common sets of part-of-speech tags, as UD tags."""

import re
from collections.abc import Callable, Sequence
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
    "PUNCT": ", : ( ) -- ' '' \" `` -LRB- -RRB- HYPH",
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

# The rest are patterns. TreeTagger and Sketch Engine add these to Penn's tags.
_TREETAGGER = {
    "AUX": "VH[DGNPZ]?",
    "NOUN": "NNS?Z",
    "PRON": "PPZ",
    "PROPN": "NPS?Z",
    "PUNCT": "SENT",
    "SCONJ": "IN/THAT",
    "VERB": "VV[DGNPZ]?",
}
# CLAWS 7, of COHA and COCA, and CLAWS 5, of the British National Corpus.
_CLAWS = {
    "ADJ": "JJ[RT]?|JK|MD|AJ[0CS]|ORD",
    "ADP": "I[FIOW]|RPK?|AVP|PR[FP]",
    "ADV": "R[ALT]|REX|R[GR](QV?|[RT])?|AV[0Q]",
    "AUX": "V[BDH]([0BGIMNRZ]|D[RZ]?)|VM[0K]?",
    "CCONJ": "CCB?|CJC",
    "DET": "AT[01]?|D[AB][12RT]?|DD([12]|Q|QGE|QV)?|DT[0Q]",
    "INTJ": "UH|ITJ",
    "NOUN": "NN[ABLOTU]?[012]?|ND1",
    "NUM": "MC([12]|GE|MC)?|MF|CRD",
    "PART": "TO0?|XX0?|GE|POS",
    "PRON": "PN([1IPX]|X1|Q[OSV]?)?|PP(GE|[HI][OS]?[12]|X[12]|Y)|APPGE|DPS|EX0?",
    "PROPN": "NP[DM]?[012]?",
    "PUNCT": "Y|PU[LNQR]",
    "SCONJ": "CS[ANTW]?|BCL|CJ[ST]",
    "VERB": "VV([0BDIZ]|[GN]K?)",
    "X": "F[OUW]|ZZ[012]|UNC",
}
# The Stuttgart-Tübingen set, for German.
_STTS = {
    "ADJ": "ADJ[AD]",
    "ADP": "APPR(ART)?|APPO|APZR|PTKVZ",
    "ADV": "ADV|PAV|PROAV|PWAV",
    "AUX": "V[AM](FIN|IMP|INF|PP)",
    "CCONJ": "KON|KOKOM",
    "DET": "ART|P(D|I|ID|POS|REL|W)AT",
    "INTJ": "ITJ",
    "NOUN": "NN",
    "NUM": "CARD",
    "PART": "PTK(A|ANT|NEG|ZU)",
    "PRON": "P(DS|IS|PER|POSS|RELS|RF|WS)",
    "PROPN": "NE",
    "PUNCT": r"\$[,.(]",
    "SCONJ": "KOU[IS]",
    "VERB": "VV(FIN|IMP|INF|IZU|PP)",
    "X": "FM|XY|TRUNC",
}
_SHARE_KNOWN = 0.8

Tagset = Callable[[str], str]  # from a tag as written to a UD tag, or to ""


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


def tagset_of(tags: Sequence[str]) -> Tagset | None:
    """The set that knows most of these tags, if one knows nearly all. Sets share some names."""
    known = {tagset: sum(map(bool, map(tagset, tags))) for tagset in (_penn, _claws, _stts)}
    best = max(known, key=known.__getitem__)
    return best if known[best] > _SHARE_KNOWN * len(tags) else None


@lru_cache(maxsize=4096)
def _penn(tag: str) -> str:
    return _matching(_TREETAGGER, tag) or universal_tag(tag.upper()) or ""


@lru_cache(maxsize=4096)
def _claws(tag: str) -> str:
    # A doubtful word has several tags (nn1_vv0), and the words of an idiom are numbered (ii31).
    return _matching(_CLAWS, re.sub(r"[-_@%].*|[2-9][1-9]$", "", tag))


@lru_cache(maxsize=4096)
def _stts(tag: str) -> str:
    return _matching(_STTS, tag)


def _matching(patterns: dict[str, str], tag: str) -> str:
    return next((name for name, each in patterns.items() if re.fullmatch(each, tag.upper())), "")
