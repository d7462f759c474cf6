"""`check` by brute force, an item at a time. A model is a dictionary from ids to vectors."""

from hashlib import blake2b

import numpy as np


def ranking(query, model, ids, metric):
    """The ids with their scores, best first. A hash of the id breaks ties."""
    query, points = np.float64(query), np.float64([model[each] for each in ids])
    scores = -((points - query) ** 2).sum(axis=1) if metric == "l2" else points @ query
    if metric == "cosine":
        scores /= np.linalg.norm(points, axis=1) * np.linalg.norm(query)
    pairs = zip(ids, scores.round(11), strict=True)
    return sorted(pairs, key=lambda pair: (-pair[1], lot(pair[0])))


def lot(id):
    return blake2b(id.encode(), digest_size=8).digest()


def overlaps(a, b, k=10, metric="cosine", queries=None):
    """For each distinct shared item, or each query, the share of B's top k that A might list."""
    first_with = {}
    for each in sorted(a.keys() & b.keys(), key=lot):
        first_with.setdefault(a[each].tobytes(), each)
    pool, found = list(first_with.values()), {}
    for subject in queries[0] if queries else pool:
        others = [each for each in pool if queries or each != subject]
        asked_a, asked_b = queries or (a, b)
        old = ranking(asked_a[subject], a, others, metric)
        new = {each for each, _ in ranking(asked_b[subject], b, others, metric)[:k]}
        sure = {each for each, score in old if score > old[k - 1][1]}
        tied = {each for each, score in old if score == old[k - 1][1]}
        found[subject] = (len(new & sure) + min(len(new & tied), k - len(sure))) / k
        if len(sure) + len(tied) - k > 0.05 * len(pool):
            found[subject] = min(found[subject], len(new & sure) / len(sure)) if sure else np.nan
    return found


def unshared_share(model, other, k=10, metric="cosine"):
    """How much of the shared items' top k goes to items that `other` lacks."""
    lists = (
        ranking(model[subject], model, [each for each in model if each != subject], metric)[:k]
        for subject in model.keys() & other.keys()
    )
    return np.mean([each not in other for found in lists for each, _ in found])
