"""The registry of algorithms. A new one is a record here and a module in compute/training/trainers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    # The module that trains it, for each engine, the default first; and for each kind of context
    # other than a window.
    engines: Mapping[str, str]
    contexts: Mapping[str, str] = field(default_factory=dict)
    settings: tuple[str, ...] = ()  # those that it uses of the ones that not all algorithms do
    epochs: Callable[[int], int] = lambda dim: 5  # the original program's
    epochs_a_million: int = 20  # those that suit a million tokens
    learning_rate: float = 0.025
    is_random: bool = True  # whether two runs on one text differ
    averages_window: bool = False  # whether it scores the mean of a window's vectors
    # Rough figures for the progress bar and for the number of jobs that fit in memory.
    cost: float = 1.0
    vector_copies: int = 5
    counts_pairs: bool = False


_WORD2VEC = Algorithm(
    engines={"gensim": "gensim_models"},
    settings=(
        *("epochs", "learning_rate", "negatives", "subsample", "smoothing"),
        *("curriculum", "batching", "batches"),
    ),
)

ALGORITHMS = {
    "skipgram": replace(
        _WORD2VEC,
        engines={"native": "skipgram", **_WORD2VEC.engines},
        contexts={"deps": "dependencies", "deps+": "dependencies"},
        settings=(*_WORD2VEC.settings, "contexts"),
    ),
    "cbow": replace(
        _WORD2VEC,
        engines={"native": "cbow", **_WORD2VEC.engines},
        epochs_a_million=30,
        averages_window=True,
        cost=0.25,
    ),
    "fasttext": replace(_WORD2VEC, cost=2, vector_copies=60),
    "glove": Algorithm(
        engines={"native": "glove"},
        settings=("epochs", "learning_rate"),
        epochs=lambda dim: 50 if dim < 300 else 100,
        epochs_a_million=100,
        learning_rate=0.05,
        cost=0.3,
        vector_copies=8,
        counts_pairs=True,
    ),
    "ppmi": Algorithm(
        engines={"native": "ppmi"},
        settings=("smoothing", "singular_exponent"),
        is_random=False,
        cost=0.5,
        vector_copies=14,
        counts_pairs=True,
    ),
}
