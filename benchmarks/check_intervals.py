"""How often the interval of `check --sample` misses, and how often its verdict is wrong.

    python benchmarks/check_intervals.py [--trials 2000] [A B]

Each trial draws from a population of overlaps whose mean is known, starting with 200. The threshold
lies a hair above that mean, which is the worst case: the sample doubles five times, and each
round is a chance to pass wrongly. The usual interval, mean ± z standard errors, is shown beside
it. With two vector files, their items' overlaps are one more population.
"""

import argparse

import numpy as np
from scipy.stats import norm

import wordstab
from wordstab.compute.comparing.check.sequential import Condition, estimate

FIRST, ROUNDS = 200, 6


def populations(files):
    random, size = np.random.default_rng(0), 1_000_000
    yield "healthy retraining", random.binomial(10, 0.6, size) / 10
    yield "half broken", (random.random(size) < 0.5).astype(float)
    yield "1 in 200 broken", (random.random(size) > 0.005).astype(float)
    if files:
        items = wordstab.check(*files, min_overlap=0, top=10**7).worst
        yield "the two files", np.array([each["overlap"] for each in items])


def trial(values, error_rate, random):
    """For our interval and the usual one: whether it ever missed, and ever passed wrongly."""
    truth, size = values.mean(), len(values)
    drawn = values[random.choice(size, min(FIRST << ROUNDS - 1, size), replace=False)]
    condition = Condition(values, 0, truth + 1e-9, FIRST)
    bounds = []
    for sample in (drawn[: FIRST << each] for each in range(ROUNDS)):
        ours = estimate(condition, sample, error_rate)
        error = sample.std(ddof=1) * np.sqrt((1 - len(sample) / size) / len(sample))
        half = norm.isf(error_rate / 2) * error
        bounds.append([(ours.low, ours.high), (sample.mean() - half, sample.mean() + half)])
    low, high = np.transpose(bounds)
    return (
        ((low > truth) | (high < truth)).any(axis=1),
        (low > truth).any(axis=1),
        (high - low)[:, 2],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--trials", type=int, default=2000)
    options = parser.parse_args()
    print("population | error rate | coverage | wrong | width at 800 | the usual interval's three")
    for name, values in populations(options.files):
        for error_rate in (0.05, 0.001):
            random = np.random.default_rng(1)
            trials = [trial(values, error_rate, random) for _ in range(options.trials)]
            figures = np.mean(trials, axis=0).T
            cells = (
                f"{1 - miss:.2%} | {wrong:.2%} | {width:.3f}" for miss, wrong, width in figures
            )
            print(f"{name} | {error_rate} | {' | '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
