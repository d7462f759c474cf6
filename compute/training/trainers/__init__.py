"""Each module has a `TRAINER`, and is imported only when wordstab.options.algorithms leads to it."""

from importlib import import_module

import numpy as np

from wordstab.arrays import Vectors, row_norms
from wordstab.compute.training.trainers.interface import Job, Trainer
from wordstab.errors import DivergenceError
from wordstab.options.settings import Settings

_MEDIAN_MOVE_LIMIT, _LARGEST_MOVE_LIMIT = 20, 2000


def trainer_for(settings: Settings) -> Trainer:
    method = settings.method
    module = method.contexts.get(settings.contexts) or method.engines[settings.resolved_engine]
    trainer: Trainer = import_module(f"{__name__}.{module}").TRAINER
    return trainer


def train_vectors(job: Job) -> Vectors:
    """Train, and refuse a result that has blown up."""
    vectors = trainer_for(job.settings).train(job)
    if not np.isfinite(vectors).all() or _has_blown_up(vectors, job.settings):
        rate = job.settings.resolved_learning_rate
        raise DivergenceError(f"Training diverged; give a --learning-rate below {rate:g}.")
    return vectors


def _has_blown_up(vectors: Vectors, settings: Settings) -> bool:
    """Saturation and clipping keep runaway vectors finite, but not short.

    One step moves a score by up to the rate times a vector's squared length. Once that is many
    times the range of sound scores, every step overshoots.
    """
    if "learning_rate" not in settings.resolved() or not vectors.any():
        return False
    squared_lengths = row_norms(vectors) ** 2
    moves = settings.resolved_learning_rate * squared_lengths[squared_lengths > 0]
    if settings.method.averages_window:
        moves /= settings.window
    return bool(np.median(moves) > _MEDIAN_MOVE_LIMIT or moves.max() > _LARGEST_MOVE_LIMIT)
