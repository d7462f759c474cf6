"""How stability is spread over one ensemble's words."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Data, chart, grouped, ordered
from wordstab.publish.skeleton.plugins.wordstab_drawing import stability_bands
from wordstab.publish.skeleton.plugins.wordstab_wording import PARTS_OF_SPEECH

_FEWEST_WORDS = 10  # for a box or column, unless none has so many; a caption says it
_NAMED_A_ZONE = 4
_TAGS = "two runs, and tags from a treebank or `wordstab ingest lexicon PATH`"
_ZONES = "zones from `wordstab analyze zones ENSEMBLE`"


def _bands(data: Data, values: list[Row]) -> list[Row]:
    return stability_bands(values, data.rows("ensembles")[0]["runs"], values[0]["k"])


@chart("ensemble", "stability_percentiles", "How stable the words are")
def histogram(data: Data) -> Figure:
    """Words to the right keep their neighbours from one run to the next."""
    values = data.rows("stability_percentiles")
    figure, axes = style.fixed_figure(3.2, left=0.7)
    for band in data.shows(_bands(data, values)):
        low, high = band["min_stability"], band["max_stability"]
        axes.bar((low + high) / 2, band["share"], 0.9 * (high - low), color=style.BLUE)
    axes.set_xlim(0, 1)
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    style.as_percent(axes.xaxis, style.stability_title(values[0]["k"]))
    style.as_percent(axes.yaxis, "Share of words")
    return figure


@chart("ensemble", "stability_percentiles", "Stability by frequency")
def frequency(data: Data) -> Figure:
    """Each column holds words of like frequency, and is darkest where most of them lie. Columns of
    under 10 words are left out.
    """
    values = data.rows("stability_percentiles")
    bands = sorted(data.rows("stability_by_frequency"), key=lambda row: row["min_frequency"])
    bands = [band for band in bands if band["words"] >= _FEWEST_WORDS] or bands
    first, last = (bands[end]["min_frequency"].bit_length() - 1 for end in (0, -1))
    edges = 2.0 ** np.arange(first, last + 2)
    by_frequency = grouped(values, "min_frequency")
    cells = data.shows(
        {"min_frequency": band["min_frequency"], "median_stability": band["median_stability"]} | it
        for band in bands
        for it in _bands(data, by_frequency[band["min_frequency"]])
    )
    heights = sorted(
        {0, 1, *(it[end] for it in cells for end in ("min_stability", "max_stability"))}
    )
    shares = np.zeros((len(heights) - 1, len(edges) - 1))
    for cell in cells:
        column = cell["min_frequency"].bit_length() - 1 - first
        shares[heights.index(cell["min_stability"]), column] = cell["share"]
    figure, axes = style.fixed_figure(3.2, left=0.75, right=0.85)
    mesh = axes.pcolormesh(np.log10(edges), heights, shares, cmap=style.SHADES, vmin=0, vmax=0.4)
    axes.plot(
        [np.log10(band["min_frequency"] * 2**0.5) for band in bands],
        [band["median_stability"] for band in bands],
        color=style.ORANGE,
        marker="o",
        markersize=3.5,
        label="Median",
    )
    ticks = [10**power for power in range(13) if edges[0] <= 10**power <= edges[-1]]
    ticks = ticks if len(ticks) > 1 else [int(edge) for edge in edges]
    axes.set_xticks(np.log10(ticks), [_short(tick) for tick in ticks])
    axes.set_xlabel("Uses in the corpus")
    axes.legend(loc="upper left", borderaxespad=0.1)
    style.as_percent(axes.yaxis, style.stability_title(values[0]["k"]))
    key = figure.colorbar(mesh, cax=axes.inset_axes((1.03, 0, 0.035, 1)), extend="max")
    style.plain_key(key, "Share of the column's words", ticks=[0, 0.2, 0.4])
    return figure


def _short(count: int) -> str:
    return f"{count / 1e6:g}M" if count >= 10**6 else f"{count:,}"


@chart("ensemble", "stability_by_pos", "Stability by part of speech", _TAGS)
def pos(data: Data) -> Figure:
    """A dot is the mean at like frequency, with its 95% interval, and a ring the plain mean. The
    number of words is in brackets. Built-in tags are a guess from an English word list.
    """
    rows = data.rows("stability_by_pos", "pos", "adjusted_low")
    rows = [row for row in rows if row["words"] >= _FEWEST_WORDS] or rows
    rows = data.shows(sorted(rows, key=lambda row: (-row["adjusted_stability"], row["pos"])))
    figure, axes = style.fixed_figure(0.8 + 0.22 * len(rows), left=1.55)
    plain, adjusted, lows, highs = style.arrays(
        rows, "mean_stability", "adjusted_stability", "adjusted_low", "adjusted_high"
    )
    places = range(len(rows))
    axes.plot(plain, places, "o", color=style.GREY, markersize=3.5, fillstyle="none")
    axes.hlines(places, lows, highs, color=style.BLUE)
    axes.plot(adjusted, places, "o", color=style.BLUE, markersize=4)
    names = (PARTS_OF_SPEECH.get(row["pos"], row["pos"]) for row in rows)
    style.name_rows(axes, (f"{n} ({row['words']:,})" for n, row in zip(names, rows, strict=True)))
    axes.set_xlim(0, 1)
    sources = sorted({source for row in rows for source in row["pos_source"].split(", ")})
    title = f"{style.stability_title(rows[0]['k'])}; {' and '.join(sources)} tags"
    style.as_percent(axes.xaxis, title)
    return figure


@chart("ensemble", "zone_map", "A map of the most stable words", _ZONES)
def zone_map(data: Data) -> Figure:
    """A dot is a word, coloured by its zone. Its lines lead to where each run alone would put it,
    so long lines mean that the runs disagree.
    """
    words = grouped(data.shows(ordered(data.rows("zone_map"), "zone", "word", "run")), "word")
    figure, axes = style.figure(5.6, 7.5)
    named: dict[int, list[tuple[str, float, float]]] = {}
    spokes, colors = [], []
    for word, rows in sorted(words.items(), key=lambda item: -item[1][0]["stability"]):
        places = np.array([(row["x"], row["y"]) for row in rows])
        x, y = places.mean(axis=0)
        spokes += [((x, y), place) for place in places]
        colors += [f"C{(rows[0]['zone'] - 1) % 10}"] * len(places)
        named.setdefault(rows[0]["zone"], []).append((style.label(word), x, y))
    axes.add_collection(LineCollection(spokes, colors=colors, linewidths=0.5, alpha=0.55))
    centres = np.array(spokes)[:, 0]
    axes.scatter(centres[:, 0], centres[:, 1], s=5, c=colors, linewidths=0)
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()
    figure.draw_without_rendering()  # so that the names know how much room there is
    style.name_points(axes, [point for zone in named.values() for point in zone[:_NAMED_A_ZONE]])
    return figure
