"""Readers of tagged corpora, dictionaries and tables of words."""

from typing import Literal

LexiconFormat = Literal[
    "tagged", "conllu", "tagmap", "wordnet", "exceptions", "cmudict", "stopwords", "table"
]
