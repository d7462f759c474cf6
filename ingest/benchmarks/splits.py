"""Which items are scored, and which are trained on."""

import re
from collections import defaultdict
from random import Random

from wordstab.ingest.benchmarks.formats import Item

SPLIT_WORD = re.compile(
    r"(?<![a-z])(train(?:ing)?|test|dev|trial|val(?:id(?:ation)?)?)(?![a-z])", re.I
)

_HELD_OUT_ONE_IN = 5


def split_of(file_name: str) -> str:
    """test, dev or train. A file that names no split is for training."""
    word = (SPLIT_WORD.findall(file_name) or ["train"])[-1].lower()
    return word[:5] if word.startswith(("test", "train")) else "dev"


def scored_split(splits: dict[str, list[Item]]) -> str:
    return next(name for name in ("test", "dev", "train") if splits.get(name))


def train_and_test(splits: dict[str, list[Item]]) -> tuple[list[Item], list[Item]]:
    """The files' own splits, or else a fifth of each label held out.

    No text that is held out is also trained on: EWT's sources include its dev and test sets.
    """
    scored = scored_split(splits)
    if scored != "train" and splits.get("train"):
        train, test, unused = splits["train"], splits[scored], splits.get("dev", [])
    else:
        train, test = _held_out([item for name in sorted(splits) for item in splits[name]])
        unused = []
    barred = {tuple(item.words) for item in (*test, *unused)}
    return [item for item in train if tuple(item.words) not in barred], test


def _held_out(items: list[Item]) -> tuple[list[Item], list[Item]]:
    by_label = defaultdict(list)
    for item in items:
        by_label[item.label].append(item)
    train, test = [], []
    for group in by_label.values():
        Random(0).shuffle(group)
        test += group[: len(group) // _HELD_OUT_ONE_IN]
        train += group[len(group) // _HELD_OUT_ONE_IN :]
    return train, test
