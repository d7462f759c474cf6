"""Quality on downstream tasks, beside stability."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data, NothingToDrawError

_BANDS = [0.0, 0.2, 0.4, 0.6, 0.8]
_CURRICULA = {"given": style.INK, "shortest": style.ORANGE, "longest": style.BLUE}
_METRICS = {"spearman": "Spearman's ρ", "accuracy": "Accuracy"}


def grouped(rows: Sequence[Row], name: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[name(row)].append(row)
    return dict(sorted(groups.items()))


def panels(titles: Sequence[str], width: float = 2.5) -> tuple[Figure, list[Axes]]:
    across = min(len(titles), int(style.WIDE / width))
    down = -(-len(titles) // across)
    figure = Figure((max(across * width, style.NARROW), 0.4 + down * 2.4), layout="constrained")
    places = enumerate(titles, 1)
    return figure, [figure.add_subplot(down, across, i, title=style.label(t)) for i, t in places]


def one_legend(figure: Figure, columns: int) -> None:
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def _task(row: Row) -> str:
    return f"{row['benchmark']}, {row['method']}".removesuffix(", cosine")


def quality(data: Data) -> Figure:
    groups = grouped(data.rows("task_scores", "score"), lambda row: f"{row['metric']} {_task(row)}")
    figure, axes = style.figure(1.2 + 0.24 * len(groups), 6.2)
    for place, rows in enumerate(groups.values()):
        color = style.BLUE if rows[0]["metric"] == "spearman" else style.ORANGE
        scores, label = [row["score"] for row in rows], _METRICS[rows[0]["metric"]]
        axes.plot(scores, [place] * len(rows), "o", color=color, alpha=0.6, label=label)
    style.name_rows(axes, [f"{_task(r[0])} ({r[0]['coverage']:.0%})" for r in groups.values()])
    axes.set(xlim=(min(0, axes.get_xlim()[0]), 1), xlabel="Score of each run")
    one_legend(figure, 2)
    return figure


def trade_off(data: Data) -> Figure:
    scored = [
        row
        for member in data.rows("study_ensembles")
        for row in data.select("quality_and_stability", ensemble=member["ensemble"])
        if row["k"]
    ]
    groups = grouped(data.at_one_k(scored, "mean_score"), _task)
    if not (groups := {name: rows for name, rows in groups.items() if len(rows) > 1}):
        raise NothingToDrawError
    figure, drawn = panels(list(groups))
    for axes, rows in zip(drawn, groups.values(), strict=True):
        x, y, low, high = (
            [row[name] for row in rows]
            for name in ("mean_stability", "mean_score", "min_score", "max_score")
        )
        colors = [style.GREY if row["is_outdone"] else style.BLUE for row in rows]
        axes.vlines(x, low, high, colors, linewidth=1)
        axes.scatter(x, y, 16, colors)
        axes.set_ylabel(_METRICS[rows[0]["metric"]])
        style.as_percent(axes.xaxis, f"Stability (k = {rows[0]['k']})")
    return figure


def curriculum(data: Data) -> Figure:
    rows = [row for row in data.select("quality_by_curriculum", **data.subject) if row["k"]]
    rows = data.at_one_k(rows, "mean_score")
    # Only epochs that were tried in batches, so that a longer control does not join the lines.
    epochs = {row["epochs"] for row in rows if row["batches"] > 1}
    if not (rows := [row for row in rows if row["epochs"] in epochs]):
        raise NothingToDrawError
    stable = {row["ensemble"]: row | {"mean_score": row["mean_stability"]} for row in rows}
    groups = {f"Stability (k = {rows[0]['k']})": list(stable.values())} | grouped(rows, _task)
    figure, drawn = panels(list(groups))
    ticks = sorted({row["batches"] for row in rows})
    for axes, group in zip(drawn, groups.values(), strict=True):
        for order, color in _CURRICULA.items():
            for batching, line in (("basic", "o--"), ("cumulative", "o-")):
                scores = defaultdict(list)
                for row in group:
                    fits = row["batching"] == batching or row["batches"] == 1
                    if fits and row["curriculum"] == order:
                        scores[row["batches"]].append(row["mean_score"])
                if counts := sorted(scores):
                    means, label = [fmean(scores[n]) for n in counts], f"{order}, {batching}"
                    axes.plot(counts, means, line, color=color, markersize=3, label=label)
        axes.set(xscale="log", xlabel="Batches")
        axes.set_xticks(ticks, map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
    one_legend(figure, 3)
    return figure


def _heat_maps(
    data: Data, *, relation: str, down: tuple[str, str], across: str, value: str, weight: str
) -> Figure:
    """Benchmarks are pooled, with a panel for each method. Darker is higher, within a panel."""
    groups = grouped(data.rows(relation, value), lambda row: row.get("method", ""))
    figure, drawn = panels(list(groups), 3.3)
    for axes, rows in zip(drawn, groups.values(), strict=True):
        is_band = down[0] != "min_frequency"
        levels = _BANDS if is_band else sorted({row[down[0]] or 0 for row in rows})
        sums, counts = np.zeros((2, len(levels), len(_BANDS)))
        for row in rows:
            cell = levels.index(row[down[0]] or 0), _BANDS.index(row[across])
            sums[cell] += row[value] * row[weight]
            counts[cell] += row[weight]
        means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        low, high = np.nanmin(means), np.nanmax(means) + 1e-6
        axes.pcolormesh(means, cmap=style.SHADES, vmin=low, vmax=high, edgecolor="white", lw=1)
        for y, x in zip(*np.nonzero(counts), strict=True):
            color = "white" if means[y, x] > low + 0.55 * (high - low) else style.INK
            text = f"{means[y, x]:.2f}\n({counts[y, x]:,.0f})"
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=color, size=7.5)
        edges = [f"{band:.0%}" for band in (*_BANDS, 1)]
        axes.set_xticks(range(len(edges)), edges)
        if is_band:
            axes.set_yticks(range(len(edges)), edges)
        else:
            names = [f"{level:,}+" if level else "any" for level in levels]
            axes.set_yticks(np.arange(len(levels)) + 0.5, names)
        xlabel = "The more stable word" if is_band else style.stability_title(rows[0]["k"])
        axes.set(xlabel=xlabel, ylabel=down[1], frame_on=False)
    return figure


_tagging = partial(
    _heat_maps,
    relation="tagging_error_by_stability",
    down=("min_frequency", "Frequency"),
    across="min_stability",
)

CHARTS = {
    "quality": Chart(
        "ensemble",
        "task_scores",
        quality,
        "Scores on the benchmarks",
        "A dot for each run. In brackets is the share of the benchmark that the vectors cover.",
    ),
    "similarity-error": Chart(
        "ensemble",
        "similarity_error_by_stability",
        partial(
            _heat_maps,
            relation="similarity_error_by_stability",
            down=("min_stability_b", "The less stable word"),
            across="min_stability_a",
            value="mean_rank_error",
            weight="word_pairs",
        ),
        "Word similarity error by stability",
        "How far a pair's rank by cosine is from its rank by rating, where chance gives 0.33. "
        "In brackets is the number of pairs.",
    ),
    "tagging-error": Chart(
        "ensemble",
        "tagging_error_by_stability",
        partial(_tagging, value="error_rate", weight="test_tokens"),
        "Tagging error by stability and frequency",
        "The share of tokens that each tagger gets wrong. In brackets is the number of tokens.",
        "wordstab evaluate ENSEMBLE TREEBANK",
    ),
    "tuning-shift": Chart(
        "ensemble",
        "tagging_error_by_stability",
        partial(_tagging, value="tuned_cosine", weight="words"),
        "How far tuning moves the vectors",
        "The cosine of a word's vector before and after the tagger is trained. "
        "In brackets is the number of words.",
        "wordstab evaluate ENSEMBLE TREEBANK --tagger tuned",
    ),
    "trade-off": Chart(
        "study",
        "quality_and_stability",
        trade_off,
        "Quality against stability",
        "A dot for each ensemble, with a line from its worst run to its best. "
        "It is grey if another on the same corpus is both better and more stable.",
    ),
    "curriculum": Chart(
        "study",
        "quality_by_curriculum",
        curriculum,
        "Curricula and batches",
        "Sentences in the given order, shortest first or longest first. "
        "Cumulative batches also train for longer.",
    ),
}
