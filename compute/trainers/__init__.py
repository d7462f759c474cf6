"""The registry of trainers. Each module has a `TRAINER`, and is imported only when it is used."""

from importlib import import_module

import numpy as np

from wordstab.arrays import Vectors
from wordstab.compute.trainers.interface import Job, Trainer
from wordstab.errors import DivergenceError
from wordstab.settings import Settings

_MODULES = {
    ("skipgram", "gensim", "window"): "gensim_models",
    ("cbow", "gensim", "window"): "gensim_models",
    ("fasttext", "gensim", "window"): "gensim_models",
    ("skipgram", "native", "window"): "skipgram",
    ("skipgram", "native", "deps"): "dependencies",
    ("skipgram", "native", "deps+"): "dependencies",
    ("cbow", "native", "window"): "cbow",
    ("glove", "native", "window"): "glove",
    ("ppmi", "native", "window"): "ppmi",
}


def trainer_for(settings: Settings) -> Trainer:
    module = _MODULES[settings.algorithm, settings.resolved_engine, settings.contexts]
    trainer: Trainer = import_module(f"{__name__}.{module}").TRAINER
    return trainer


def train_vectors(job: Job) -> Vectors:
    """Train, and refuse a result that has blown up."""
    vectors = trainer_for(job.settings).train(job)
    if not np.isfinite(vectors).all():
        raise DivergenceError("Training diverged; give a lower --learning-rate.")
    return vectors
