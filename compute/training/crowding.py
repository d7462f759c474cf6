"""How alike any two words of a space are. In word2vec, a high figure means too little training."""

import logging
from collections.abc import Mapping

import numpy as np

from wordstab.arrays import Space, row_norms
from wordstab.messages import named
from wordstab.settings import Settings

log = logging.getLogger(__name__)

_UNDERTRAINED_FROM = 0.7


def mean_cosine(space: Space) -> float:
    """Over all pairs of different words."""
    vectors, count = space.vectors, len(space.words)
    norms = row_norms(vectors)
    total = np.einsum("ij,i->j", vectors, 1 / norms)
    return float((total @ total - count) / (count * (count - 1)))


def undertrained_cosine(settings: Settings, space: Space) -> float | None:
    """The mean cosine, if it shows too little training."""
    if not settings.method.starts_crowded:
        return None
    cosine = mean_cosine(space)
    return cosine if cosine >= _UNDERTRAINED_FROM else None


def warn_of_undertraining(cosines: Mapping[str, float]) -> None:
    """`cosines` has the mean cosine of each undertrained ensemble."""
    if cosines:
        log.warning(
            f"In {named(list(cosines))}, two random words have a cosine of "
            f"{min(cosines.values()):.2f}{' or more' * (len(cosines) > 1)}: the vectors have "
            "hardly moved apart. A small corpus needs more --epochs, as --epochs auto gives."
        )
