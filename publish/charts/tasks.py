"""An ensemble's quality on downstream tasks, and its errors beside its words' stability."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data, grouped, ordered

METRICS = {"spearman": "Spearman's ρ", "accuracy": "Accuracy"}
_BANDS = [0.0, 0.2, 0.4, 0.6, 0.8]
_FEWEST_SHADED = 10
_TAGGERS = {"linear": "linear tagger", "frozen": "BiLSTM, frozen", "tuned": "BiLSTM, tuned"}


def task_name(row: Row) -> str:
    """The benchmark, with the method where that is not its usual one."""
    method = "" if row["method"] in ("cosine", "linear") else f", {row['method']}"
    return f"{row['benchmark']}{method}"


def quality(data: Data) -> Figure:
    groups = grouped(data.rows("task_scores", "score"), lambda row: (row["metric"], task_name(row)))
    guesses = {task_name(row): row["majority_score"] for row in data.rows("quality_and_stability")}
    figure, axes = style.figure(1.2 + 0.24 * len(groups))
    for place, ((metric, task), rows) in enumerate(groups.items()):
        color = style.BLUE if metric == "spearman" else style.ORANGE
        scores = [row["score"] for row in data.shows(ordered(rows, "run"))]
        axes.plot(scores, [place] * len(rows), "o", color=color, alpha=0.6, label=METRICS[metric])
        if guesses[task] is not None:
            axes.plot(guesses[task], place, "|", color=style.INK, markersize=9, label="Guessing")
    style.name_rows(axes, [f"{task} ({r[0]['coverage']:.0%})" for (_, task), r in groups.items()])
    axes.set(xlim=(min(0, axes.get_xlim()[0]), 1.02), xlabel="Score of each run")
    style.legend(figure, 3)
    return figure


def similarity_error(data: Data) -> Figure:
    rows = data.rows("similarity_error_by_stability", "mean_rank_error")
    rows = data.shows(ordered(rows, "min_stability_b", "min_stability_a", "benchmark"))
    cells = [(_BANDS.index(r["min_stability_b"]), _BANDS.index(r["min_stability_a"])) for r in rows]
    grid = _pooled(rows, cells, len(_BANDS), "mean_rank_error", "word_pairs")
    figure = _heat_maps({"": grid}, ".2f")
    (axes,) = figure.axes
    axes.set_yticks(axes.get_xticks(), [each.get_text() for each in axes.get_xticklabels()])
    axes.set(xlabel=f"The more stable word (k = {rows[0]['k']})", ylabel="The less stable word")
    return figure


def tagging(data: Data, value: str, weight: str, format: str) -> Figure:
    rows = data.rows("tagging_error_by_stability", value)
    levels = sorted({row["min_frequency"] or 0 for row in rows})
    grids = {}
    for its in grouped(rows, lambda row: list(_TAGGERS).index(row["method"])).values():
        data.shows(ordered(its, "min_frequency", "min_stability", "benchmark"))
        cells = [
            (levels.index(row["min_frequency"] or 0), _BANDS.index(row["min_stability"]))
            for row in its
        ]
        grids[_TAGGERS[its[0]["method"]]] = _pooled(its, cells, len(levels), value, weight)
    figure = _heat_maps(grids, format)
    names = [f"{level:,}+" if level else "any" for level in levels]
    for axes in figure.axes:
        axes.set_yticks(np.arange(len(levels)) + 0.5, names)
        axes.set(xlabel=style.stability_title(rows[0]["k"]), ylabel="Occurrences")
        axes.label_outer()
    return figure


def _pooled(
    rows: Sequence[Row], cells: Sequence[tuple[int, int]], height: int, value: str, weight: str
) -> NDArray[np.float64]:
    """Each cell's mean and count, over all benchmarks."""
    sums, counts = np.zeros((2, height, len(_BANDS)))
    for row, cell in zip(rows, cells, strict=True):
        sums[cell] += row[value] * row[weight]
        counts[cell] += row[weight]
    return np.array([sums / np.where(counts, counts, np.nan), counts])


def _heat_maps(grids: dict[str, NDArray[np.float64]], format: str) -> Figure:
    """Panels on one scale, which the luck of a few items must not set."""
    figure, drawn = style.panels(list(grids), 3.3)
    shaded = [
        np.ma.masked_where(counts < _FEWEST_SHADED, means) for means, counts in grids.values()
    ]
    known = np.concatenate([each.compressed() for each in shaded])
    scale = Normalize(min(known, default=0), max(known, default=1))
    for axes, (means, counts), values in zip(drawn, grids.values(), shaded, strict=True):
        axes.pcolormesh(values, cmap=style.SHADES, norm=scale, edgecolor="white", linewidth=1)
        for y, x in zip(*np.nonzero(counts), strict=True):
            text = f"{means[y, x]:{format}}\n({counts[y, x]:,.0f})"
            style.write_in_cell(axes, x, y, text, scale(values).filled(0)[y, x], size=8)
        axes.set_xticks(range(len(_BANDS) + 1), [f"{band:.0%}" for band in (*_BANDS, 1)])
        axes.set_frame_on(False)
    return figure


_FEW = f"Cells of under {_FEWEST_SHADED} are not shaded."

CHARTS = {
    "quality": Chart(
        "ensemble",
        "task_scores",
        quality,
        "Scores on the benchmarks",
        "A dot for each run, and a stroke for always guessing the commonest label. In brackets is "
        "the share of the benchmark that the vectors cover; under a half, a score says little.",
    ),
    "similarity-error": Chart(
        "ensemble",
        "similarity_error_by_stability",
        similarity_error,
        "Word similarity error by stability",
        "How far a pair’s rank by cosine is from its rank by rating, where chance gives 0.33. "
        f"In brackets is the number of pairs. {_FEW}",
        "two runs, and scores on pairs of words from `wordstab evaluate ENSEMBLE`",
    ),
    "tagging-error": Chart(
        "ensemble",
        "tagging_error_by_stability",
        partial(tagging, value="error_rate", weight="test_tokens", format=".0%"),
        "Tagging error by stability and frequency",
        f"The share of tokens that a tagger gets wrong. In brackets is their number. {_FEW}",
        "two runs, and scores from `wordstab evaluate ENSEMBLE TREEBANK`",
    ),
    "tuning-shift": Chart(
        "ensemble",
        "tagging_error_by_stability",
        partial(tagging, value="tuned_cosine", weight="words", format=".2f"),
        "How far tuning moves the vectors",
        "The cosine of a word’s vector before and after the tagger is trained. "
        f"In brackets is the number of words. {_FEW}",
        "two runs, and scores from `wordstab evaluate ENSEMBLE TREEBANK --tagger tuned`",
    ),
}
