"""Two ensembles, word by word, against noise."""

import numpy as np
from matplotlib.figure import Figure

from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Data, chart
from wordstab.showing.significance import is_significant

_NAMED_WORDS = 8
_TESTED = "tested words, from `wordstab compare A B`"


@chart("comparison", "comparisons", "Neighbours shared")
def overlap(data: Data) -> Figure:
    """The bars show how many neighbours the two ensembles share. Where it is known, an outline
    shows how many they would share if only chance set them apart.
    """
    rows = data.rows("comparisons")
    # Only tested words have a floor under random splits, and both curves need the same words.
    rows = [row for row in rows if row["floor"] is not None] or rows
    figure, axes = style.figure(3.5)
    edges = np.linspace(0, 1, 21)

    def shares(column: str) -> list[float]:
        bands = [min(int(row[column] * 20 + 1e-9), 19) for row in rows]
        return list(np.bincount(bands, minlength=20) / len(rows))

    bars = shares("overlap")
    outline = None if rows[0]["floor"] is None else shares("floor")
    data.shows(
        {"k": rows[0]["k"], "min_overlap": band / 20, "share": share}
        | ({"share_under_noise": outline[band]} if outline else {})
        for band, share in enumerate(bars)
    )
    axes.bar(edges[:-1] + 0.025, bars, 0.045, color=style.BLUE, label="The two")
    if outline:
        axes.stairs(outline, edges, color=style.ORANGE, linewidth=1.6, label="Noise alone")
        style.legend(figure)
    axes.set_xlim(0, 1)
    axes.grid(axis="y")
    style.as_percent(axes.xaxis, f"Shared of the {rows[0]['k']} nearest neighbours")
    style.as_percent(axes.yaxis, "Share of words")
    return figure


@chart("comparison", "comparisons", "Every tested word", _TESTED)
def changes(data: Data) -> Figure:
    """Between two corpora, the size of a change is that of a word’s contexts. Otherwise it is how
    much further apart its two aligned vectors lie than those of words as frequent. Frequent words
    need less to pass the test.
    """
    rows = data.rows("comparisons", "q_value", "change")
    rows.sort(key=lambda row: (-row["change"], row["word"]))
    data.shows(rows)
    is_counted = all(row["frequency_a"] and row["frequency_b"] for row in rows)
    in_a, in_b, shared, y = style.arrays(rows, "frequency_a", "frequency_b", "overlap", "change")
    x = in_a + in_b if is_counted else shared
    changed = np.array([is_significant(row["q_value"]) for row in rows])
    figure, axes = style.figure(3.5)
    style.dots(axes, x[~changed], y[~changed], 2.6, style.GREY, "Within noise")
    style.dots(axes, x[changed], y[changed], 2.6, style.ORANGE, "Changed")
    if is_counted:
        style.as_counts(axes, "Uses in both corpora")
    else:
        style.as_percent(axes.xaxis, f"Shared of the {rows[0]['k']} nearest neighbours")
    axes.set_ylabel("Size of change")
    is_content = np.array([bool(row["is_content"]) for row in rows])
    for line, place in enumerate(np.flatnonzero(changed & is_content)[:_NAMED_WORDS]):
        point, name = (x[place], y[place]), style.label(rows[place]["word"])
        leader = {"arrowstyle": "-", "color": style.GREY, "linewidth": 0.5, "relpos": (0, 0.5)}
        axes.plot(*point, "o", color=style.ORANGE, markersize=3.5)
        beside = (0.62, 0.97 - 0.062 * line)
        text = axes.annotate(name, point, beside, "data", "axes fraction", leader, va="center")
        text.set_in_layout(False)
    style.legend(figure)
    return figure
