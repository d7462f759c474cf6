"""Seeds. They follow from the text and the settings alone, and no release may change them."""

import hashlib
import json
from typing import Any

from wordstab.options.settings import Settings


def derive_seed(*parts: Any) -> int:
    """A seed under 2**31 that is unrelated to that of any other parts."""
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def ensemble_seed(tokens_digest: str, settings: Settings) -> int:
    """Unlike ensembles share no random numbers, since those would pass for agreement.

    Only what departs from the original program counts, so a new setting changes no seed.
    """
    original = Settings(algorithm=settings.algorithm, dim=settings.dim, vocabulary="run").resolved()
    original |= {"algorithm": "skipgram", "engine": None, "dim": 100}
    apart = {name: value for name, value in settings.resolved().items() if value != original[name]}
    return derive_seed(tokens_digest, apart)
