"""How axes, similarities and associations are described, and which words are shown."""

from collections.abc import Callable
from typing import Any

from wordstab.db import Row
from wordstab.showing.blocks import Blocks, Caveats, Next
from wordstab.showing.columns import Column, chance, grid, interval, number, text
from wordstab.showing.messages import counted, first_few
from wordstab.showing.sections import FALSE_DISCOVERIES, Section, Stored
from wordstab.showing.significance import LEVEL, is_significant

_POLE_WORDS_SHOWN = 12
_TEST = number("difference"), interval("difference_"), chance("p", "p_value")
_Q = chance("q", "q_value")


def describe_axis(found: Row, asked: Row) -> Blocks:
    first, rows, in_full = found["ensemble"], found["rows"], asked.get("in_full")
    is_series = len(found["ensembles"]) > 1
    if is_series:
        yield _differences(rows, first)
    elif rows:
        low, high = (f"{row['word']} ({row['score']:z.3f})" for row in (rows[0], rows[-1]))
        span = f"the scores run from {low} to {high}" if rows[1:] else f"the score is that of {low}"
        yield f"In {first}, {span}."
    for pole in ("negative", "positive"):
        shown = len(found[pole]) if in_full else _POLE_WORDS_SHOWN
        yield f"The {pole} pole: {first_few(found[pole], shown)}."
    caption = "Words on the axis, from its negative end."
    if found.get("is_listed") or asked.get("words"):
        rows = rows + [
            row | {"word": "(mean)", "score": row["mean_score"]}
            | {"matched_score": row.get("matched_mean_score")}
            for row in found["ensembles"]
        ]  # fmt: skip
    elif asked:
        chosen = "moved furthest each way" if is_series else "hold at each end in all runs"
        caption += f" These are the words that {chosen}."
    if in_full or not is_series:
        ensemble = [text("ensemble")] if is_series else []
        flips = text("changes sides without", "flipped_by")
        yield grid(caption, rows, text("word"), *ensemble, *_figure("score", "score"), _Q, flips)
    else:
        firsts = {row["word"]: row["matched_score"] for row in rows if row["ensemble"] == first}
        yield grid(
            caption,
            [row | {"first": firsts[row["word"]]} for row in rows if row["ensemble"] != first],
            *(text("word"), number(f"in {first}", "first"), text("against", "ensemble")),
            *(number("score", "matched_score"), *_TEST, _Q),
        )
    for row in found["ensembles"]:
        yield from _about_axis(row, found["poles"])
    yield from _closing(found, "axis")


def _about_axis(row: Row, poles: list[Row]) -> Blocks:
    name = row["ensemble"]
    if row["consistency"] is not None:
        yield f"In {name}, two runs' scores correlate {row['consistency']:.2f}."
    known = [it for it in poles if it["ensemble"] == name and it["correlation_without"] is not None]
    if strongest := min(known, key=lambda it: it["correlation_without"], default=None):
        yield (
            f"In {name}, the pole word that matters most is {strongest['word']!r}: the scores "
            f"without it correlate {strongest['correlation_without']:.2f} with these."
        )


def describe_similarity(found: Row, asked: Row) -> Blocks:
    rows = found["rows"]
    word, other = found["word"], found["other"]
    yield (
        f"In {rows[0]['ensemble']}, the cosine of {word} and {other} is "
        f"{_estimate(rows[0], 'cosine')}, where two random words have "
        f"{rows[0]['random_cosine']:z.3f}."
    )
    if rows[1:] or asked.get("in_full"):
        yield from _series(rows, "cosine", "cosine", number("random", "random_cosine"))
    else:
        yield from _over_runs(
            found,
            ("cosine", "cosine", ".3f"),
            ("cosine of two random words", "random_cosine", ".3f"),
            (f"rank of {other} for {word}", "rank", ",.0f"),
            (f"rank of {word} for {other}", "reverse_rank", ",.0f"),
        )
    yield from _closing(found, "similarity")


def describe_association(found: Row, asked: Row) -> Blocks:
    rows = found["rows"]
    yield (
        f"In {rows[0]['ensemble']}, the effect size is {_estimate(rows[0], 'effect_size')}, with "
        f"p = {rows[0]['targets_p_value']:.2g} over the target words."
    )
    for role, kind in zip("xyab", ("targets", "targets", "attributes", "attributes"), strict=True):
        yield f"The {kind} {role.upper()}: {', '.join(found[role])}."
    if rows[1:] or asked.get("in_full"):
        targets = chance("p of the targets", "targets_p_value")
        yield from _series(rows, "effect size", "effect_size", targets)
    else:
        effects = found["effect_size"].values
        alone = counted(sum(map(is_significant, found["run_p_values"])), "run")
        yield (
            f"X leans more to A than Y does in {sum(effect > 0 for effect in effects)} of "
            f"{counted(len(effects), 'run')}, and p < {LEVEL} in {alone} alone."
        )
        yield from _over_runs(found, ("effect size", "effect_size", ".2f"))
    yield from _closing(found, "association")


def _estimate(row: Row, name: str) -> str:
    span = interval().cell(row)
    return f"{row[name]:z.3f}" + (f" (95% interval {span})" if span else "")


def _differences(rows: list[Row], first: str) -> str:
    tested = [row["q_value"] for row in rows if row["q_value"] is not None]
    if not tested:
        return f"No difference from {first} could be tested."
    passed = f"{sum(map(is_significant, tested)):,} of the {len(tested):,} shown"
    return f"Differences from {first} beyond chance (q < {LEVEL}): {passed}."


def _figure(heading: str, name: str) -> list[Column]:
    def matched(row: Row) -> str | None:
        value = row.get(f"matched_{name}")
        return None if value in (None, row[name]) else f"{value:z.3f}"

    return [number(heading, name), interval(), Column("at matched size", matched), *_TEST]


def _series(rows: list[Row], heading: str, name: str, context: Column) -> Blocks:
    columns = [text("ensemble"), context, *_figure(heading, name)]
    if rows[1:]:
        yield _differences(rows, rows[0]["ensemble"])
    if rows[2:]:  # for one difference, q is p
        columns.append(_Q)
    yield grid(f"The {heading} in each ensemble.", rows, *columns)


def _over_runs(found: Row, *figures: tuple[str, str, str]) -> Blocks:
    """Each figure is a label, the field that has its `Interval`, and a format."""

    def span(low: float | None, high: float | None, format: str) -> str:
        return "needs two runs" if low is None else f"{low:{format}} to {high:{format}}"

    rows = []
    for label, name, format in figures:
        it = found[name]
        rows.append(
            {
                "figure": label,
                "mean": f"{it.mean:{format}}",
                "95% for the mean": span(it.low, it.high, format),
                "95% for another run": span(it.run_low, it.run_high, format),
                "seen": span(min(it.values), max(it.values), format),
            }
        )
    caption = f"Over {counted(len(it.values), 'run')}."
    if found["vary"] == "bootstrap":
        caption += " Each is a resample of the texts, so cite the interval for another run."
    yield grid(caption, rows, *map(text, rows[0]))


def _closing(found: Row, kind: str) -> Blocks:
    yield Caveats([row["sentence"] for row in found["caveats"]])
    if found["name"]:
        yield Next(["plot", kind, found["name"]])


def most_telling(scores: list[Row], top: int) -> list[Row]:
    """The rows of the words at each end, or in a series of those that moved furthest each way."""
    if any(row["place"] > 1 for row in scores):
        return _moved_furthest(scores, top)
    return [row for row in scores if row["end_rank"] and row["end_rank"] <= top]


def _moved_furthest(scores: list[Row], top: int) -> list[Row]:
    """By the end of its interval that is nearer zero, so that no word is there for its noise."""
    changes, chosen = [row for row in scores if row["difference"]], set()
    for sign, near in ((1, "difference_low"), (-1, "difference_high")):
        moved = [row for row in changes if sign * row["difference"] > 0]
        moved.sort(key=lambda row: -sign * (row[near] or row["difference"]))
        chosen.update(list(dict.fromkeys(row["word"] for row in moved))[:top])
    return [row for row in scores if row["word"] in chosen]


def along_the_axis(scores: list[Row], value: str) -> list[Row]:
    """From the negative end: by the score, or by the last ensemble's difference."""
    order = {row["word"]: row.get("difference") or row[value] for row in scores}
    return sorted(scores, key=lambda row: (order[row["word"]], row["word"], row["place"]))


def _read_axis(stored: Stored) -> Row:
    ensembles, scores = stored.rows("axes", "place"), stored.rows("axis_scores", "place", "word")
    if not ensembles[0]["is_listed"]:
        scores = most_telling(scores, (stored.top + 1) // 2)
    return {
        "ensemble": ensembles[0]["ensemble"],
        "is_listed": ensembles[0]["is_listed"],
        "rows": along_the_axis(scores, "score"),
        "ensembles": ensembles,
        "poles": stored.rows("axis_poles", "word"),
    }


def _read_similarity(stored: Stored) -> Row:
    rows = stored.rows("similarities", "place")
    return {"rows": rows, "word": rows[0]["word"], "other": rows[0]["other"]}


def _methods(asked: list[Row]) -> list[str]:
    methods = [
        "An axis score, a similarity or an association is the mean over an ensemble's runs, with a "
        "95% interval by Student's t. For bootstrap runs the interval rests on the spread of the "
        "runs, and so allows for which texts were collected. For other runs it is that of their "
        "mean."
    ]
    if any(it["against"] for it in asked):
        methods.append(
            "A difference between ensembles uses only the words that every run of all of them has. "
            "It adds the two sides' variances, with Welch's degrees of freedom. Between bootstrap "
            "ensembles, its error is narrowed where the differences of many other words show it to "
            f"be too wide. The {FALSE_DISCOVERIES} over all words and ensembles of one analysis."
        )
    return methods


def _section(kind: str, figures: Callable[[Stored], Row], **fields: Any) -> Section:
    def read(stored: Stored) -> Row:
        given = {row["role"]: row["words"] for row in stored.rows("paper/given_words")}
        return given | figures(stored) | {"caveats": stored.rows("caveats", "place")}

    return Section(
        title=f"The {kind} {{name}}",
        further_methods=_methods,
        subject=lambda settings: {kind: settings["name"], "name": settings["name"], "kind": kind},
        read=read,
        **fields,
    )


AXIS = _section(
    "axis",
    _read_axis,
    method="A word's score on an axis is its mean cosine to the words of the positive pole, less "
    "that to the words of the negative pole (compare {garg2018}).",
    describe=describe_axis,
    charts=["axis", "axis-differences", "axis-series"],
)
SIMILARITY = _section(
    "similarity", _read_similarity, describe=describe_similarity, charts=["similarity"]
)
ASSOCIATION = _section(
    "association",
    lambda stored: {"rows": stored.rows("associations", "place")},
    method="Associations were measured by the word embedding association test ({caliskan2017}), "
    "whose effect size is positive if X lies nearer than Y to A rather than B. Its two-sided "
    "p-value is over partitions of the targets.",
    describe=describe_association,
    charts=["association"],
)
