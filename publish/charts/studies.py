"""Stability between the ensembles of a study."""

import math
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data, NothingToDrawError, grouped

_LARGEST_NUMBERED = 14
_LARGEST_MATRIX = 60


def ensembles(data: Data) -> Figure:
    return _matrices(
        data.rows("ensemble_pairs", "mean_stability"), "ensemble", "mean_stability", ()
    )


def algorithms(data: Data) -> Figure:
    rows = data.rows("stability_by_algorithm", "mean_stability")
    return _matrices(rows, "algorithm", "mean_stability", ("vary",))


def domains(data: Data) -> Figure:
    rows = data.rows("stability_by_corpus", "mean_stability")
    return _matrices(rows, "corpus", "mean_stability", ("algorithm", "vary"))


def _matrices(rows: list[Row], side: str, value: str, split_by: tuple[str, ...]) -> Figure:
    """A matrix for each group of rows, of those names that are compared with another."""
    a, b = f"{side}_a", f"{side}_b"
    groups = grouped(rows, lambda row: ", ".join(_named(name, row[name]) for name in split_by))
    compared = {
        title: sorted({row[end] for row in group if row[a] != row[b] for end in (a, b)})
        for title, group in groups.items()
    }
    panels = {title: names for title, names in compared.items() if names}
    size = max(map(len, panels.values()), default=0)
    if not 0 < size <= _LARGEST_MATRIX:
        raise NothingToDrawError
    top = _ceiling(max(row[value] for row in rows))
    is_numbered = size <= _LARGEST_NUMBERED
    longest = max(len(style.label(name)) for names in panels.values() for name in names)
    grid = size * (0.48 if is_numbered else 0.17)
    width, height = max(grid + 0.075 * longest + 0.6, 3), grid + 0.06 * longest + 1.1
    across = max(1, min(len(panels), int(1.1 * style.WIDE / width)))
    down = -(-len(panels) // across)
    figure = Figure((across * width + 0.8, down * height), layout="compressed")
    for place, (title, names) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, place)
        values = np.full((len(names), len(names)), np.nan)
        for row in groups[title]:
            if row[a] in names and row[b] in names:
                values[names.index(row[a]), names.index(row[b])] = row[value]
        mesh = axes.pcolormesh(
            values, cmap=style.SHADES, vmin=0, vmax=top, edgecolor="white", linewidth=1
        )
        if is_numbered:
            for y, x in zip(*np.nonzero(~np.isnan(values)), strict=True):
                style.write_in_cell(axes, x, y, f"{values[y, x]:.0%}", values[y, x] / top)
        centres, labels = np.arange(len(names)) + 0.5, [style.label(name) for name in names]
        axes.set_xticks(
            centres, labels, rotation=40 if is_numbered else 65, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(centres, labels)
        axes.set(title=title, aspect="equal", ylim=(len(names), 0), frame_on=False)
        axes.set(xlabel=side.capitalize(), ylabel=side.capitalize())
        axes.tick_params(length=0)
    key = figure.colorbar(mesh, ax=figure.axes, shrink=1 / down, aspect=22)
    style.plain_key(key, f"Stability (k = {rows[0]['k']})", ticks=[0, top / 2, top])
    return figure


def _ceiling(share: float) -> float:
    """The next 10% up, where a scale ends."""
    return min(1, math.floor(10 * share + 1) / 10)


def _named(column: str, value: str | None) -> str:
    return f"runs vary by {value}" if column == "vary" and value else value or "imported"


def settings(data: Data) -> Figure:
    """Each change of one setting, averaged over the pairs of ensembles that differ by it."""
    rows = data.rows("stability_by_setting", "mean_stability")
    # A change starts from the value that the baseline has: the ensemble with the most variants.
    baseline = max(grouped(rows, "ensemble_a").values(), key=len)
    usual = {(row["setting"], row["value_a"]) for row in baseline}

    def place(row: Row, end: str) -> tuple[bool, int, str]:
        value = row[end] or ""  # whole numbers sort by their length first
        return (row["setting"], row[end]) not in usual, len(value), value

    changes = grouped(
        (row for row in rows if place(row, "value_a") < place(row, "value_b")),
        lambda r: f"{r['setting']}: {r['value_a'] or 'default'} → {r['value_b'] or 'default'}",
    )
    means = {name: fmean(row["mean_stability"] for row in group) for name, group in changes.items()}
    names = sorted(means, key=lambda name: (-means[name], name))
    floors = [
        fmean([row["floor"] for row in changes[name] if row["floor"] is not None] or [np.nan])
        for name in names
    ]
    figure, axes = style.figure(1.2 + 0.24 * len(names))
    places, values_between = range(len(names)), [means[name] for name in names]
    axes.hlines(places, values_between, floors, color=style.GREY)
    axes.plot(values_between, places, "o", color=style.BLUE, label="Between the two")
    axes.plot(floors, places, "D", color=style.ORANGE, markersize=4.5, label="Within each")
    style.name_rows(axes, names)
    axes.set_xlim(0, _ceiling(np.nanmax([*values_between, *floors])))
    style.as_percent(axes.xaxis, style.stability_title(rows[0]["k"]))
    style.legend(figure)
    return figure


CHARTS = {
    "algorithms": Chart(
        "study",
        "stability_by_algorithm",
        algorithms,
        "Between algorithms",
        "Neighbours shared by two algorithms on the same corpus. "
        "The diagonal is what two runs of one algorithm share.",
        "two ensembles that differ in their algorithm alone",
    ),
    "domains": Chart(
        "study",
        "stability_by_corpus",
        domains,
        "Between corpora",
        "Neighbours shared by two corpora under the same settings. "
        "The diagonal is what two runs on one corpus share.",
        "two corpora in one language, trained with the same settings",
    ),
    "settings": Chart(
        "study",
        "stability_by_setting",
        settings,
        "Changing one setting",
        "The longer the line, the more a setting moves the neighbours beyond what chance does.",
        "two ensembles on one corpus that differ in one setting",
    ),
    "pairs": Chart(
        "study",
        "ensemble_pairs",
        ensembles,
        "Between ensembles",
        "Neighbours shared by a run of one ensemble and a run of another, on the words of both.",
        f"2 to {_LARGEST_MATRIX} ensembles that share a language with another",
    ),
}
