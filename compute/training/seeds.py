"""Seeds. They follow from the text and the settings alone, and no release may change them."""

import hashlib
import json
from typing import Any

from wordstab.options.settings import Settings

# Never edit this: it is not the defaults, but the point from which every seed is reckoned.
_FIRST = {
    "algorithm": "skipgram", "engine": None, "vary": "seed", "dim": 100, "window": 5,
    "min_count": 5, "epochs": 5, "seed": 1, "negatives": 5, "subsample": 1e-3,
    "learning_rate": 0.025, "smoothing": 0.75, "singular_exponent": 0.5, "contexts": "window",
    "curriculum": "given", "batching": "basic", "batches": 1, "sample_size": None, "shared": 0.0,
    "vocabulary": "run",
}  # fmt: skip


def derive_seed(*parts: Any) -> int:
    """A seed under 2**31 that is unrelated to that of any other parts."""
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def lasting(settings: Settings) -> dict[str, Any]:
    """The settings in use. A later one counts only away from its default, so it changes no seed
    by being added. That default must give what was given before, and never change.
    """
    used, changes = settings.resolved(), settings.changes()
    return {name: value for name, value in used.items() if name in _FIRST or name in changes}


def ensemble_seed(tokens_digest: str, settings: Settings) -> int:
    """Unlike ensembles share no random numbers, since those would pass for agreement."""
    first = _FIRST
    if settings.algorithm == "glove":
        first = first | {"epochs": 50 if settings.dim < 300 else 100, "learning_rate": 0.05}
    apart = {name: value for name, value in lasting(settings).items() if value != first.get(name)}
    return derive_seed(tokens_digest, apart)
