"""The charts' common look. Colours are Okabe and Ito's, or shades of one hue."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wordstab.db.session import Row

INK, MUTED, RULE = "#23282e", "#5c646d", "#dcdfe2"
BLUE, PALE_BLUE, ORANGE, GREY = "#0072b2", "#c3dcec", "#d55e00", "#b4b9bf"
SHADES = LinearSegmentedColormap.from_list("shades", ["#f4f8fb", "#7db4d6", BLUE, "#06304d"], 32)
# Inches: a column of a paper, which also fits a phone; and a full page's width.
NARROW, WIDE = 4.6, 9.0

SETTINGS: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # "$x$" is a word
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.fonttype": "none",  # text stays text, in any script
    "svg.hashsalt": "wordstab",
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
}
_LONGEST_LABEL = 34


def figure(height: float, width: float = NARROW) -> tuple[Figure, Axes]:
    drawn = Figure((width, height), layout="constrained")
    return drawn, drawn.add_subplot()


def fixed_figure(height: float, left: float, right: float = 0.2) -> tuple[Figure, Axes]:
    """Margins in inches. It draws in half the time, for the charts that every ensemble has."""
    drawn = Figure((NARROW, height))
    box = (left / NARROW, 0.55 / height, 1 - (left + right) / NARROW, 1 - 0.7 / height)
    return drawn, drawn.add_axes(box)


def as_percent(axis: Axis, title: str) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.set_label_text(title)


def stability_title(k: int) -> str:
    return f"Stability ({k} nearest neighbours)"


def label(name: object) -> str:
    """A user's name, short enough for an axis, and without characters that XML forbids."""
    text = "".join("�" if unicodedata.category(each) == "Cc" else each for each in str(name))
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def name_rows(axes: Axes, names: Iterable[object]) -> None:
    """Label the rows 0, 1, ... from the top."""
    labels = [label(name) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def boxes(axes: Axes, rows: Sequence[Row]) -> None:
    """A box from quartile to quartile for each row, with its median and mean."""
    places = np.arange(len(rows))
    lower, upper, medians, means = (
        np.array([row[name] for row in rows])
        for name in ("lower_quartile", "upper_quartile", "median_stability", "mean_stability")
    )
    axes.barh(places, upper - lower, 0.62, lower, color=PALE_BLUE)
    axes.vlines(medians, places - 0.31, places + 0.31, color=BLUE, linewidth=2)
    axes.plot(means, places, "o", color=INK, markersize=2.5)


def plain_key(key: Colorbar, title: str, ticks: Sequence[float] | None = None) -> None:
    """Finish a colour bar of shares."""
    key.ax.spines["outline"].set_visible(False)
    if key.solids:
        key.solids.set(rasterized=False, edgecolor="face")
    if ticks:
        key.set_ticks(ticks)
    key.ax.tick_params(length=0, labelsize=8.5)
    as_percent(key.ax.yaxis, title)
