"""Who uses a word differently, and since when."""

import numpy as np
from matplotlib.figure import Figure

from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data, ordered
from wordstab.showing.significance import is_significant

_NAMED_WORDS = 12
_LABELLED_PERIODS = 4
_HIGHEST_CHANGE = 1.5  # noise takes a rare word further, and would flatten the rest


def evidence(data: Data) -> Figure:
    rows = data.rows("contrasts", "q_value")
    rows = [row for row in rows if row["is_content"]] or rows
    rows = data.shows(sorted(rows, key=lambda row: (-row["change"], row["word"])))
    z = np.array([row["z"] for row in rows])
    change = np.array([row["change"] for row in rows]).clip(-0.5, _HIGHEST_CHANGE)
    differs = np.array([is_significant(row["q_value"]) for row in rows])
    figure, axes = style.figure(3.8)
    axes.axhline(0, color=style.RULE, linewidth=0.8, zorder=0)
    size = 2.6 if len(rows) > 10 * _NAMED_WORDS else 5
    style.dots(axes, z[~differs], change[~differs], size, style.GREY, "Within chance")
    style.dots(axes, z[differs], change[differs], size, style.ORANGE, "Used differently")
    axes.set_xlabel("Evidence (z)")
    axes.set_ylabel("Size of change")
    axes.margins(0.08)
    style.legend(figure)
    named = np.flatnonzero(differs | (len(rows) <= _NAMED_WORDS))[:_NAMED_WORDS]
    if len(named):
        style.name_points(axes, [(style.label(rows[i]["word"]), z[i], change[i]) for i in named])
    return figure


def path(data: Data) -> Figure:
    (word,) = data.rows("timelines", "q_value")
    points = data.shows(ordered(data.rows("timeline_points", "position"), "place"))
    times, positions, lows, highs = style.arrays(
        points, "period_middle", "position", "position_low", "position_high"
    )
    figure, axes = style.figure(3.2)
    axes.fill_between(times, lows, highs, color=style.PALE_BLUE, linewidth=0, label="95% band")
    axes.plot(times, positions, "o-", color=style.BLUE, markersize=3.5, linewidth=1.4)
    if word["shape"] in ("break", "unclear"):
        span = word["onset_low"], word["onset_high"]
        axes.axvspan(*span, color=style.PALE_ORANGE, alpha=0.35, linewidth=0, label="Onset, 95%")
    if word["shape"] == "break":
        axes.axvline(word["onset"], color=style.ORANGE, linewidth=1.2)
    if word["shape"]:
        ends = (word[f"context_{side}"] or [] for side in ("before", "after"))
        names = [
            "\n".join([title, *map(style.label, words[:3])])
            for title, words in zip(("Earlier use:", "Later use:"), ends, strict=True)
        ]
        axes.set_yticks([0, 1], names)
    else:
        axes.set_yticks([])
        axes.set_ylabel("Use, along its clearest turn")
    axes.set_ylim(max(min(lows.min(), -0.2), -1), min(max(highs.max(), 1.2), 2))
    axes.grid(axis="y")
    if data.select("timeline_summary", timeline=word["timeline"])[0]["is_dated"]:
        # Years with a fraction would be hard to read.
        labelled = points[:: len(points) // _LABELLED_PERIODS + 1]
        starts = [point["period_label"].split()[0] for point in labelled]
        axes.set_xticks([point["period"] for point in labelled], starts, size=8)
    axes.set_xlabel(style.label(word["covariate"]).capitalize())
    onset = word["onset_date"] or f"{word['onset'] or 0:.10g}"
    verdict = {"break": f"a break in {onset}", "drift": "a drift", "unclear": "a break or a drift"}
    axes.set_title(f"{style.label(word['word'])}: {verdict.get(word['shape'], 'within chance')}")
    style.legend(figure)
    return figure


CHARTS = {
    "contrast": Chart(
        "contrast",
        "contrasts",
        evidence,
        "Every tested content word: size against evidence",
        "Words higher up differ more, and words further right differ more surely. A frequent word "
        "gives strong evidence of a small difference, and a rare one the reverse.",
    ),
    "timeline": Chart(
        "timeline word",
        "timeline_points",
        path,
        "A word's path over time",
        "Each period's contexts are placed between the word's earlier use and its later one.",
        "a word that the timeline tested",
    ),
}
