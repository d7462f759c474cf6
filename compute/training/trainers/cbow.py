"""CBOW with negative sampling: the mean of a window's words predicts its centre."""

import numpy as np

from wordstab.arrays import Vectors
from wordstab.compute.training.trainers.compiling import inlined, kernel
from wordstab.compute.training.trainers.draws import Windows, context_word, window_batches
from wordstab.compute.training.trainers.interface import Job, Trainer
from wordstab.compute.training.trainers.lanes import LANES, load, prefetch, spread, store
from wordstab.compute.training.trainers.negative_sampling import (
    Examples,
    Model,
    add,
    learn,
)

_AHEAD = 6  # a word's vector is prefetched just before the default window reaches it


def _train(job: Job) -> Vectors:
    random = np.random.default_rng(job.seed)
    model = Model(len(job.text.counts), job.text.counts, job.settings, random)
    for windows, rate in window_batches(job, random):
        train_windows(model, windows, rate)
    return model.vectors.copy()


def train_windows(model: Model, windows: Windows, rate: float) -> None:
    for first, examples in model.examples(windows.words, rate):
        _train_examples(model.inputs, model.outputs, model.scratch, windows, first, examples)


@kernel
def _train_examples(
    inputs: Vectors,
    outputs: Vectors,
    scratch: Vectors,
    windows: Windows,
    first: int,
    examples: Examples,
) -> None:
    words, mean, error = windows.words, scratch[0], scratch[1]
    for example in range(examples.outputs.shape[1]):
        centre = first + example
        start, end = windows.starts[centre], windows.ends[centre]
        if start == end:
            continue
        coming = inputs[words[min(centre + _AHEAD, len(words) - 1)]]
        _average(inputs, windows, centre, mean)
        for column in range(0, len(mean), LANES):
            store(error, column, spread(0))
            prefetch(coming, column)
        learn(outputs, examples, example, mean, error)
        # As in gensim and word2vec, each word takes the whole error and not its share.
        for place in range(start, end):
            add(error, inputs[context_word(words, centre, place)])


@inlined
def _average(inputs: Vectors, windows: Windows, centre: int, mean: Vectors) -> None:
    """Four sums at a time, so that none waits for its last addition. Spare ones repeat the last."""
    start, end, last = windows.starts[centre], windows.ends[centre], len(mean) - LANES
    share = spread(np.float32(1) / np.float32(end - start))
    for a in range(0, len(mean), 4 * LANES):
        b, c, d = min(a + LANES, last), min(a + 2 * LANES, last), min(a + 3 * LANES, last)
        sum_a = sum_b = sum_c = sum_d = spread(0)
        for place in range(start, end):
            vector = inputs[context_word(windows.words, centre, place)]
            sum_a += load(vector, a)
            sum_b += load(vector, b)
            sum_c += load(vector, c)
            sum_d += load(vector, d)
        store(mean, a, sum_a * share)
        store(mean, b, sum_b * share)
        store(mean, c, sum_c * share)
        store(mean, d, sum_d * share)


TRAINER = Trainer(version=1, train=_train, frees_gil=True)
