"""Stability between the ensembles of a study."""

import math
from collections import defaultdict
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data, NothingToDrawError

_LARGEST_NUMBERED = 14
_LARGEST_MATRIX = 60


def ensembles(data: Data) -> Figure:
    return _matrices(data.rows("ensemble_pairs", "stability"), "ensemble", "stability", ())


def algorithms(data: Data) -> Figure:
    rows = data.rows("stability_by_algorithm", "mean_stability")
    return _matrices(rows, "algorithm", "mean_stability", ("vary",))


def domains(data: Data) -> Figure:
    rows = data.rows("stability_by_domain", "mean_stability")
    return _matrices(rows, "corpus", "mean_stability", ("algorithm", "vary"))


def _matrices(rows: list[Row], side: str, value: str, split_by: tuple[str, ...]) -> Figure:
    """A matrix for each group of rows, of those names that are compared with another."""
    a, b = f"{side}_a", f"{side}_b"
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[", ".join(_named(column, row[column]) for column in split_by)].append(row)
    compared = {
        title: sorted({row[end] for row in group if row[a] != row[b] for end in (a, b)})
        for title, group in sorted(groups.items())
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
                color = "white" if values[y, x] > 0.55 * top else style.INK
                axes.text(
                    x + 0.5, y + 0.5, f"{values[y, x]:.0%}", ha="center", va="center", color=color
                )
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
    """Each change of one setting from its commonest value, averaged over the corpora."""
    rows = data.rows("stability_by_setting", "stability")
    partners: dict[str, int] = defaultdict(int)
    for row in rows:
        partners[row["ensemble_a"]] += 1
    changes: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        # The ensemble that most others differ from by one setting is the baseline.
        a, b = ((-partners[row[f"ensemble_{end}"]], _order(row[f"value_{end}"])) for end in "ab")
        if a < b:
            values = " → ".join(row[name] or "default" for name in ("value_a", "value_b"))
            changes[f"{row['setting']}: {values}"].append(row)
    means = {name: fmean(row["stability"] for row in group) for name, group in changes.items()}
    names = sorted(means, key=lambda name: (-means[name], name))
    floors = [
        fmean([row["floor"] for row in changes[name] if row["floor"] is not None] or [np.nan])
        for name in names
    ]
    figure, axes = style.figure(1.2 + 0.24 * len(names), 6.2)
    places, values_between = range(len(names)), [means[name] for name in names]
    axes.hlines(places, values_between, floors, color=style.GREY)
    axes.plot(values_between, places, "o", color=style.BLUE, label="Between the two")
    axes.plot(floors, places, "D", color=style.ORANGE, markersize=4.5, label="Within each")
    style.name_rows(axes, names)
    axes.set_xlim(0, _ceiling(np.nanmax([*values_between, *floors])))
    style.as_percent(axes.xaxis, style.stability_title(rows[0]["k"]))
    figure.legend(loc="outside upper right", ncols=2)
    return figure


def _order(value: str | None) -> tuple[int, str]:
    """Whole numbers by size, with no need to parse them."""
    return len(value or ""), value or ""


CHARTS = {
    "algorithms": Chart(
        "study",
        "stability_by_algorithm",
        algorithms,
        "Between algorithms",
        "Neighbours shared by two algorithms on the same corpus. "
        "The diagonal is what two runs of one algorithm share.",
    ),
    "domains": Chart(
        "study",
        "stability_by_domain",
        domains,
        "Between corpora",
        "Neighbours shared by two corpora under the same settings. "
        "The diagonal is what two runs on one corpus share.",
    ),
    "settings": Chart(
        "study",
        "stability_by_setting",
        settings,
        "Changing one setting",
        "The longer the line, the more a setting moves the neighbours beyond what chance does.",
    ),
    "pairs": Chart(
        "study",
        "ensemble_pairs",
        ensembles,
        "Between ensembles",
        "Neighbours shared by a run of one ensemble and a run of another, on the words of both.",
    ),
}
