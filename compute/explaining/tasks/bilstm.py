"""Burdick's tagger: one bidirectional LSTM layer of 50 units. Imports PyTorch."""

from typing import Any

import numpy as np
import torch

from wordstab.arrays import Ids, Offsets, Vectors

_UNITS = 50
_TOKENS_A_BATCH = 512
_NOISE, _DROPOUT = 0.1, 0.4
_NETWORK_RATE, _VECTOR_RATE = 0.01, 0.1


def tag(
    table: Vectors,
    train: tuple[Ids, Offsets],
    tags: Ids,
    test: tuple[Ids, Offsets],
    is_tuned: bool,
    epochs: int,
) -> tuple[Ids, Vectors]:
    """The test tokens' tags, and `table` after training. Sentences are rows and their starts.

    The seed is fixed, so that runs differ by their vectors alone.
    """
    library: Any = torch
    nn = library.nn
    library.manual_seed(0)
    random = np.random.default_rng(0)
    vectors = nn.Embedding.from_pretrained(torch.tensor(table), freeze=not is_tuned, sparse=True)
    lstm = nn.LSTM(table.shape[1], _UNITS, batch_first=True, bidirectional=True)
    output = nn.Sequential(
        nn.Dropout(_DROPOUT),
        nn.Linear(2 * _UNITS, _UNITS),
        nn.Tanh(),
        nn.Linear(_UNITS, int(tags.max()) + 1),
    )
    optimizers = [library.optim.Adam([*lstm.parameters(), *output.parameters()], _NETWORK_RATE)]
    if is_tuned:
        # Plain SGD, since Adam would move a word seen once as far as a common one.
        optimizers.append(library.optim.SGD(vectors.parameters(), _VECTOR_RATE))
    rows, answers = torch.tensor(train[0]).long(), torch.tensor(tags).long()
    for _ in range(epochs):
        for batch in _batches(train[1], random):
            inputs = vectors(rows[batch])
            scores = output(lstm(inputs + _NOISE * torch.randn_like(inputs))[0])
            loss = nn.functional.cross_entropy(
                scores.flatten(0, 1), answers[batch].flatten(), reduction="sum"
            )
            loss.backward()
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
    output.eval()
    rows, predicted = torch.tensor(test[0]).long(), torch.zeros(len(test[0]), dtype=torch.long)
    with torch.no_grad():
        for batch in _batches(test[1], random):
            predicted[batch] = output(lstm(vectors(rows[batch]))[0]).argmax(dim=-1)
    return predicted.numpy().astype(np.int32), vectors.weight.detach().numpy()


def _batches(starts: Offsets, random: np.random.Generator) -> list[Any]:
    """Token positions, a row for each sentence. A batch has one length, so it needs no padding."""
    lengths, batches = np.diff(starts), []
    for length in np.unique(lengths):
        firsts = random.permutation(starts[:-1][lengths == length])
        parts = min(len(firsts), -(-len(firsts) * length // _TOKENS_A_BATCH))
        batches += [part[:, None] + np.arange(length) for part in np.array_split(firsts, parts)]
    return [torch.tensor(batches[index]) for index in random.permutation(len(batches))]
