"""The figures of docs/results/README.md, each with its 95% interval.

    python benchmarks/replication.py factors factors.duckdb

A study's queries are in replication/STUDY.sql. Each gives a `figure`, the `count` of units that it
rests on, and either their `mean` and `std_dev` or a `correlation`.
"""

import argparse
import copy
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
from scipy import stats

from wordstab.compute.explaining import pairs
from wordstab.compute.explaining.linear import FOLDS, Moments
from wordstab.db import Database

QUERIES = Path(__file__).with_name("replication")

Interval = tuple[float, float, float]  # the figure, and its two ends


def mean_interval(count: int, mean: float, std_dev: float) -> Interval:
    return mean, *stats.t.interval(0.95, count - 1, mean, std_dev / np.sqrt(count))


def correlation_interval(count: int, correlation: float) -> Interval:
    """Fisher's interval, widened for ranks as Bonett and Wright (2000) advise."""
    half = 1.96 * np.sqrt((1 + correlation**2 / 2) / (count - 3))
    return correlation, *np.tanh(np.arctanh(correlation) + np.array([-half, half]))


def queried(study: str, db: Path) -> Iterator[tuple[str, Interval]]:
    with duckdb.connect(db, read_only=True) as connection:
        for query in connection.extract_statements((QUERIES / f"{study}.sql").read_text("utf-8")):
            for row in connection.sql(query.query).to_arrow_table().to_pylist():
                interval = mean_interval if "mean" in row else correlation_interval
                yield row.pop("figure"), interval(**row)


def ridge(db: Path) -> Iterator[tuple[str, Interval]]:
    """A jackknife over folds of words, since a word's rows are not independent."""
    asked = pairs.PairRegression("factors", pairs.BURDICK_K, 1.0, [], raw_frequency=True)
    moments, terms = pairs._sum_rows(Database(db), asked)

    def figures(of: Moments) -> dict[str, float]:
        model = pairs._fit(of, terms, 1.0, [])
        found = {"R² of the ridge": model.fit.r2}
        for row in model.ablations:
            if row["kind"] == "without":
                found[f"R² lost without {row['feature_group']}"] = model.fit.r2 - row["r2"]
            elif row["kind"] == "only":
                found[f"R² of {row['feature_group']} alone"] = row["r2"]
        return found

    parts = []
    for fold in range(FOLDS):
        part = copy.deepcopy(moments)
        part._sums[fold] = 0
        parts.append(figures(part))
    for figure, value in figures(moments).items():
        error = np.sqrt((FOLDS - 1) * np.var([part[figure] for part in parts]))
        yield figure, (value, *stats.t.interval(0.95, FOLDS - 1, value, error))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=sorted(path.stem for path in QUERIES.glob("*.sql")))
    parser.add_argument("db", type=Path)
    args = parser.parse_args()
    found = [*queried(args.study, args.db), *(ridge(args.db) if args.study == "factors" else ())]
    for figure, (value, low, high) in found:
        print(f"{figure}: {value:.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
