"""The held-out checks in plain words."""

from collections.abc import Mapping

import numpy as np

from wordstab.arrays import Doubles
from wordstab.compute.explaining.languages.checks import HeldOut
from wordstab.compute.explaining.languages.ridge import BOTH, MEAN, SIZE, TYPOLOGY

_HOW_WELL = {
    "better": "better than",
    "unclear": "not clearly better than",
    "no better": "no better than",
    "worse": "worse than",
}
_ADDED = {
    "better": "improves on it",
    "unclear": "gives no clear gain",
    "no better": "gives no gain",
    "worse": "makes it worse",
}


def verdict(checks: Mapping[str, HeldOut], scores: Doubles) -> str:
    """A paragraph for each way of holding out."""
    paragraphs = [_paragraph(unit, check, scores) for unit, check in checks.items()]
    if "family" not in checks:
        paragraphs.append(
            "There are too few families to hold one out, so any gain may come from kinship alone."
        )
    return "\n".join(paragraphs)


def _paragraph(unit: str, check: HeldOut, scores: Doubles) -> str:
    off = {
        name: f"{100 * np.abs(predicted - scores).mean():.1f}"
        for name, predicted in check.predictions.items()
    }
    return (
        f"For an unseen {unit}, typology predicts stability "
        f"{_HOW_WELL[check.finding(TYPOLOGY, MEAN)]} guessing the mean (off by {off[TYPOLOGY]} "
        f"points, against {off[MEAN]}), and {_HOW_WELL[check.finding(TYPOLOGY, SIZE)]} tokens per "
        f"word alone ({off[SIZE]}). Adding typology to tokens per word "
        f"{_ADDED[check.finding(BOTH, SIZE)]} ({off[BOTH]})."
    )
