"""A contextual encoder on a paraphrase set."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wordstab.db import Row
from wordstab.publish.charts import style
from wordstab.publish.charts.interface import Chart, Data
from wordstab.publish.charts.tasks import grouped, one_legend, panels

_LENGTHS = {"short": "under 2.5 words", "medium": "2.5 to 4", "long": "4 or more"}
_COLORS = {
    "short": style.ORANGE,
    "medium": style.SKY,
    "long": style.BLUE,
    "paraphrases": style.BLUE,
    "not paraphrases": style.ORANGE,
    "random": style.GREY,
    "aligned same": style.BLUE,
    "aligned different": style.ORANGE,
    "unaligned same": style.SKY,
    "unaligned different": style.GREY,
}
_BIN = 0.05
_MOST_LEVELS = 7


def _line(axes: Axes, rows: Sequence[Row], value: str, color: str, label: str) -> None:
    points = sorted((row["layer"], row[value]) for row in rows)
    axes.plot(*zip(*points, strict=True), "o-", color=color, markersize=3, label=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("Layer (0 is the embeddings)")


def _last_layer(data: Data, relation: str, **where: str) -> list[Row]:
    return data.rows(relation, layer=data.rows("encodings")[0]["layers"], **where)


def layers(data: Data) -> Figure:
    rows = data.rows("paraphrase_correlations", "layer", "spearman")
    static = data.select(
        "paraphrase_correlations", paraphrases=data.subject["paraphrases"], encoder_kind="static"
    )
    figure, axes = style.figure(3.2)
    groups = grouped(rows, lambda row: row["pair_group"])
    for group, label in _LENGTHS.items():
        if group in groups:
            _line(axes, groups[group], "spearman", _COLORS[group], label)
        if scores := [r["spearman"] for r in static if r["pair_group"] == group and r["spearman"]]:
            axes.axhline(max(scores), color=_COLORS[group], linestyle=":")
    axes.set_ylabel("Spearman's ρ with the ratings")
    one_legend(figure, 3)
    return figure


def _distributions(rows: Sequence[Row], group: str) -> Figure:
    figure, axes = style.figure(3.2)
    for name, bins in grouped(rows, lambda row: row[group]).items():
        shares = {round(row["min_cosine"] / _BIN): row["share"] for row in bins}
        places = range(min(shares), max(shares) + 1)
        heights = [shares.get(place, 0) for place in places]
        edges = [place * _BIN for place in (*places, places.stop)]
        axes.stairs(heights, edges, color=_COLORS[name], linewidth=1.6, label=name)
    axes.set_xlabel("Cosine in the last layer")
    style.as_percent(axes.yaxis, "Share of the pairs")
    one_legend(figure, 2)
    return figure


def word_groups(data: Data) -> Figure:
    rows = data.rows("word_cosine_breakdowns", "layer", breakdown="all")
    figure, axes = style.figure(3.2)
    for name, group in grouped(rows, lambda row: row["word_group"]).items():
        _line(axes, group, "mean_cosine", _COLORS[name], name)
    axes.set_ylabel("Mean cosine of two words")
    one_legend(figure, 2)
    return figure


def breakdowns(data: Data) -> Figure:
    groups = grouped(_last_layer(data, "word_cosine_breakdowns"), lambda row: row["breakdown"])
    del groups["all"]
    figure, drawn = panels([name.capitalize() for name in groups], 3.3)
    for axes, rows in zip(drawn, groups.values(), strict=True):
        by_level = grouped(rows, lambda row: row["level"])
        sizes = {level: sum(row["word_pairs"] for row in its) for level, its in by_level.items()}
        levels = sorted(sorted(sizes, key=sizes.__getitem__)[-_MOST_LEVELS:])
        for place, level in enumerate(levels):
            for row in sorted(by_level[level], key=lambda row: row["word_group"]):
                name = row["word_group"]
                axes.plot(row["mean_cosine"], place, "o", color=_COLORS[name], label=name)
        style.name_rows(axes, levels)
        axes.set(xlim=(min(0, axes.get_xlim()[0]), 1.03), xlabel="Mean cosine")
    one_legend(figure, 4)
    return figure


def intra_sentence(data: Data) -> Figure:
    rows = data.rows("intra_sentence_similarity", "layer", "adjusted_similarity")
    figure, axes = style.figure(3.2)
    _line(axes, rows, "similarity", style.SKY, "word and its phrase")
    _line(axes, rows, "anisotropy", style.GREY, "random words")
    _line(axes, rows, "adjusted_similarity", style.BLUE, "difference")
    axes.set_ylabel("Mean cosine")
    one_legend(figure, 3)
    return figure


CHARTS = {
    "layers": Chart(
        "encoding",
        "paraphrase_correlations",
        layers,
        "Agreement with the ratings",
        "By the mean length of the two phrases. A dotted line is the best static ensemble, "
        "on the pairs that it covers.",
    ),
    "separation": Chart(
        "encoding",
        "phrase_cosine_histogram",
        lambda data: _distributions(_last_layer(data, "phrase_cosine_histogram"), "pair_group"),
        "Paraphrases against random pairs",
        "A random pair takes its two phrases from different pairs of the set.",
    ),
    "word-cosines": Chart(
        "encoding",
        "word_cosine_histogram",
        lambda data: _distributions(
            _last_layer(data, "word_cosine_histogram", breakdown="all"), "word_group"
        ),
        "Words of two paraphrases",
        "Aligned words play the same part in both phrases.",
    ),
    "word-groups": Chart(
        "encoding",
        "word_cosine_breakdowns",
        word_groups,
        "Words, layer by layer",
        "The more a layer takes from the context, the less it matters that a word is the same.",
    ),
    "word-breakdowns": Chart(
        "encoding",
        "word_cosine_breakdowns",
        breakdowns,
        "What else moves a word's cosine",
        "In the last layer. Distance is how many places apart the two words stand.",
    ),
    "intra-sentence": Chart(
        "encoding",
        "intra_sentence_similarity",
        intra_sentence,
        "Words of one phrase",
        "Even random words point the same way, so the difference is what the phrase adds.",
    ),
}
