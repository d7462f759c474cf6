"""An ensemble's quality on downstream tasks, and its errors beside its words' stability."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Data, chart, grouped, ordered

METRICS = {"spearman": "Spearman's ρ", "accuracy": "Accuracy"}
_BANDS = [0.0, 0.2, 0.4, 0.6, 0.8]
_FEWEST_SHADED = 10  # as the captions say
_TAGGERS = {"linear": "linear tagger", "frozen": "BiLSTM, frozen", "tuned": "BiLSTM, tuned"}
_RATED = "two runs, and scores on pairs of words from `wordstab evaluate ENSEMBLE`"
_TAGGED = "two runs, and scores from `wordstab evaluate ENSEMBLE TREEBANK`"
_TUNED = "two runs, and scores from `wordstab evaluate ENSEMBLE TREEBANK --tagger tuned`"


def task_name(row: Row) -> str:
    """The benchmark, with the method where that is not its usual one."""
    method = "" if row["method"] in ("cosine", "linear") else f", {row['method']}"
    return f"{row['benchmark']}{method}"


@chart("ensemble", "task_scores", "Scores on the benchmarks")
def quality(data: Data) -> Figure:
    """A dot for each run, and a stroke for always guessing the commonest label. In brackets is the
    share of the benchmark that the vectors cover; under a half, a score says little.
    """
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


@chart("ensemble", "similarity_error_by_stability", "Word similarity error by stability", _RATED)
def similarity_error(data: Data) -> Figure:
    """How far a pair’s rank by cosine is from its rank by rating, where chance gives 0.33. In
    brackets is the number of pairs. Cells of under 10 are not shaded.
    """
    rows = data.rows("similarity_error_by_stability", "mean_rank_error")
    rows = data.shows(ordered(rows, "min_stability_b", "min_stability_a", "benchmark"))
    columns = "min_stability_a", "min_stability_b", "mean_rank_error", "word_pairs"
    figure = _heat_maps({"": rows}, columns, _BANDS, ".2f")
    (axes,) = figure.axes
    axes.set_yticks(axes.get_xticks(), [each.get_text() for each in axes.get_xticklabels()])
    axes.set(xlabel=f"The more stable word (k = {rows[0]['k']})", ylabel="The less stable word")
    return figure


@chart(
    "ensemble", "tagging_error_by_stability", "Tagging error by stability and frequency", _TAGGED
)
def tagging_error(data: Data) -> Figure:
    """The share of tokens that a tagger gets wrong. In brackets is their number. Cells of under 10
    are not shaded.
    """
    return _tagging(data, "error_rate", "test_tokens", ".0%")


@chart("ensemble", "tagging_error_by_stability", "How far tuning moves the vectors", _TUNED)
def tuning_shift(data: Data) -> Figure:
    """The cosine of a word’s vector before and after the tagger is trained. In brackets is the
    number of words. Cells of under 10 are not shaded.
    """
    return _tagging(data, "tuned_cosine", "words", ".2f")


def _tagging(data: Data, value: str, weight: str, format: str) -> Figure:
    rows = data.rows("tagging_error_by_stability", value)
    levels = sorted({row["min_frequency"] or 0 for row in rows})
    rows = ordered(rows, "min_frequency", "min_stability", "benchmark")
    by_method = grouped(rows, "method")
    panels = {_TAGGERS[it]: data.shows(by_method[it]) for it in _TAGGERS if it in by_method}
    figure = _heat_maps(panels, ("min_stability", "min_frequency", value, weight), levels, format)
    names = [f"{level:,}+" if level else "any" for level in levels]
    for axes in figure.axes:
        axes.set_yticks(np.arange(len(levels)) + 0.5, names)
        axes.set(xlabel=style.stability_title(rows[0]["k"]), ylabel="Uses")
        axes.label_outer()
    return figure


def _heat_maps(
    panels: dict[str, list[Row]], columns: Sequence[str], levels: Sequence[float], format: str
) -> Figure:
    """Means over all benchmarks, from the `columns` of a row's band, level, value and weight."""
    sums, counts = np.zeros((2, len(panels), len(levels), len(_BANDS)))
    for panel, rows in enumerate(panels.values()):
        for band, level, value, weight in map(itemgetter(*columns), rows):
            cell = panel, levels.index(level or 0), _BANDS.index(band)
            sums[cell] += value * weight
            counts[cell] += weight
    means = sums / np.maximum(counts, 1)
    # One scale for all panels, which the luck of a few items must not set.
    shaded = np.ma.masked_where(counts < _FEWEST_SHADED, means)
    scale = Normalize(min(shaded.compressed(), default=0), max(shaded.compressed(), default=1))
    figure, drawn = style.panels(list(panels), 3.3)
    for axes, values in zip(drawn, shaded, strict=True):
        axes.pcolormesh(values, cmap=style.SHADES, norm=scale, edgecolor="white", linewidth=1)
        axes.set_xticks(range(len(_BANDS) + 1), [f"{band:.0%}" for band in (*_BANDS, 1)])
        axes.set_frame_on(False)
    for panel, y, x in np.argwhere(counts):
        text = f"{means[panel, y, x]:{format}}\n({counts[panel, y, x]:,.0f})"
        style.write_in_cell(drawn[panel], x, y, text, scale(shaded[panel]).filled(0)[y, x], size=8)
    return figure
