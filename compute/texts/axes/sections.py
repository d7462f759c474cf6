"""How axes, similarities and associations are described, and which words are shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

from wordstab.compute.texts.answer_sections import OF_THE_TEST, OF_WINDOWS, track
from wordstab.compute.texts.axes.caveats import DESIGN
from wordstab.db import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Next
from wordstab.showing.columns import Column, chance, count, grid, interval, number, text
from wordstab.showing.messages import counted, first_few
from wordstab.showing.sections import FALSE_DISCOVERIES, Section, Stored
from wordstab.showing.significance import LEVEL, is_significant, normal_interval

_POLE_WORDS_SHOWN, _MOST_POINTS = 12, 100
_TEST = number("difference"), interval("difference_"), chance("p", "p_value")
_Q = chance("q", "q_value")
_FIGURES = {"axis": "score", "similarity": "cosine", "association": "effect_size"}


def describe_axis(found: Row, asked: Row) -> Blocks:
    first, rows = found["ensemble"], found["rows"]
    is_listed = found.get("is_listed") or asked.get("words")
    is_compared = bool(found["by"]) or len(found["ensembles"]) > 1
    if is_compared:
        yield from _verdict(found, rows)
    elif rows:
        low, high = (f"{row['word']} ({row['score']:z.3f})" for row in (rows[0], rows[-1]))
        span = f"the scores run from {low} to {high}" if rows[1:] else f"the score is that of {low}"
        yield f"In {first}, {span}."
    for pole in ("negative", "positive"):
        shown = len(found[pole]) if asked.get("in_full") else _POLE_WORDS_SHOWN
        yield f"The {pole} pole: {first_few(found[pole], shown)}."
    caption = "Words on the axis, from its negative end."
    if is_listed and len({row["word"] for row in rows}) > 1:
        rows = rows + [
            row | {"word": "(mean)", "score": row["mean_score"]}
            | {"matched_score": row.get("matched_mean_score")}
            for row in found["ensembles"]
        ]  # fmt: skip
    elif asked and not is_listed:
        chosen = "surely moved furthest each way" if is_compared else "hold at each end in all runs"
        caption += f" These are the words that {chosen}."
    if is_compared:
        yield from _compared(found, rows, "axis", caption, in_parts=bool(is_listed))
    else:
        flips = text("changes sides without", "flipped_by")
        yield grid(caption, rows, text("word"), number("score"), interval(), flips)
        yield from _told_apart(found["pairs"])
    for row in found["ensembles"]:
        yield from _about_axis(row, found["poles"])
    yield from _closing(found, "axis")


def _told_apart(pairs: list[Row]) -> Blocks:
    if tested := [row for row in pairs if row["q_value"] is not None]:
        alike = [row for row in tested if not is_significant(row["q_value"])]
        yield (
            f"Of {counted(len(tested), 'pair')} of these words, {len(tested) - len(alike):,} "
            f"differ beyond chance (q < {LEVEL})."
        )
        if alike:
            names = [f"{row['word']} and {row['other']}" for row in alike]
            yield f"Not told apart: {first_few(names, _POLE_WORDS_SHOWN)}."


def _counted(rows: list[Row]) -> Row:
    tested = [row["q_value"] for row in rows if row["q_value"] is not None]
    return {"tested": len(tested), "differing": sum(map(is_significant, tested))}


def _verdict(found: Row, rows: list[Row]) -> Blocks:
    counts = found if "tested" in found else _counted(rows)
    yield sentences.of_differences(counts["differing"], counts["tested"], LEVEL)
    yield from (row["sentence"] for row in found["caveats"] if row["caveat"] == DESIGN)


def _compared(found: Row, rows: list[Row], kind: str, caption: str, in_parts: bool) -> Blocks:
    """The differences, and the figure in each ensemble, group or period if those are few."""
    value, heading = f"matched_{_FIGURES[kind]}", _FIGURES[kind].replace("_", " ")
    if any(row["caveat"] == DESIGN for row in found["caveats"]):
        heading = "place"
        caption += f" {sentences.PLACES[kind]}"
    parts = list(dict.fromkeys(row["side"] for row in rows))
    if found["by"] and len(parts) > 2:
        caption += " A difference is that of the group from the rest, or from its turn on."
    firsts = {row.get("word"): row for row in rows if row["side"] == parts[0]}
    differing = [row for row in rows if row["difference"] is not None]
    columns = [text("in", "side")]
    if len(parts) == 2 or not found["by"]:
        differing = [row | {"first": firsts[row.get("word")][value]} for row in differing]
        columns = [
            number(f"in {parts[0]}", "first"),
            text("against", "side"),
            number(heading, value),
        ]
    if len(parts) == 2:
        columns[1:] = [number(f"in {parts[1]}", value)]
    when = number("changed between", "onset_low", "onset_high", format=".6g")
    yield grid(caption, differing, text("word"), *columns, *_TEST, _Q, when)
    if in_parts and len(rows) <= _MOST_POINTS:
        points = [row | _with_interval(row, value) for row in rows if row[value] is not None]
        drawn = Column("", partial(track, points, "at"), False)
        figure = number(heading, "at"), interval("at_")
        yield grid("", points, text("word"), text("in", "side"), count("uses"), *figure, drawn)


def _with_interval(row: Row, value: str) -> Row:
    low, high = normal_interval(row[value], row["matched_std_error"] or 0)
    return {"at": row[value], "at_low": low, "at_high": high}


def _about_axis(row: Row, poles: list[Row]) -> Blocks:
    name = row["ensemble"]
    yield from sentences.of_consistency(row)
    known = [it for it in poles if it["ensemble"] == name and it["correlation_without"] is not None]
    if strongest := min(known, key=lambda it: it["correlation_without"], default=None):
        yield (
            f"In {name}, the pole word that matters most is {strongest['word']!r}: the scores "
            f"without it correlate {strongest['correlation_without']:.2f} with these."
        )


def describe_similarity(found: Row, asked: Row) -> Blocks:
    rows, word, other = found["rows"], found["word"], found["other"]
    if not found["by"]:
        yield sentences.of_similarity(rows[0] | {"word": word, "other": other})
    if rows[1:]:
        yield from _verdict(found, rows)
        yield from _compared(found, rows, "similarity", f"How near {word} lies to {other}.", True)
    elif not asked.get("in_full"):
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
    if not found["by"]:
        yield sentences.of_association(rows[0])
    yield from _verdict(found, rows) if rows[1:] else ()
    for role, kind in zip("xyab", ("targets", "targets", "attributes", "attributes"), strict=True):
        yield f"The {kind} {role.upper()}: {', '.join(found[role])}."
    if rows[1:]:
        yield from _compared(found, rows, "association", "X less Y, on the axis from B to A.", True)
    elif not asked.get("in_full"):
        effects = found["effect_size"].values
        alone = counted(sum(map(is_significant, found["run_p_values"])), "run")
        yield (
            f"X leans more to A than Y does in {sum(effect > 0 for effect in effects)} of "
            f"{counted(len(effects), 'run')}, and p < {LEVEL} in {alone} alone."
        )
        yield from _over_runs(found, ("effect size", "effect_size", ".2f"))
    yield from _closing(found, "association")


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
    yield Caveats([row["sentence"] for row in found["caveats"] if row["caveat"] != DESIGN])
    if found["name"]:
        is_series = kind == "axis" and found["by"]
        yield Next(["plot", "axis-series" if is_series else kind, found["name"]])


def most_telling(scores: list[Row], top: int) -> list[Row]:
    """The rows of the words at each end, or in a series of those that moved furthest each way."""
    if any(row["place"] > 1 for row in scores):
        return _moved_furthest(scores, top)
    return [row for row in scores if row["end_rank"] and row["end_rank"] <= top]


def _moved_furthest(scores: list[Row], top: int) -> list[Row]:
    """By the end of its interval that is nearer zero, so that no word is there for its noise."""
    changes, chosen = [row for row in scores if row.get("difference")], set()
    changes = [
        row for row in changes if row.get("q_value") is None or is_significant(row["q_value"])
    ]
    for sign, near in ((1, "difference_low"), (-1, "difference_high")):
        moved = [row for row in changes if sign * row["difference"] > 0]
        moved.sort(key=lambda row: -sign * (row.get(near) or row["difference"]))
        chosen.update(list(dict.fromkeys(row["word"] for row in moved))[:top])
    return [row for row in scores if row["word"] in chosen]


def along_the_axis(scores: list[Row], value: str) -> list[Row]:
    """From the negative end: by the score, or by the last ensemble's difference."""
    order = {row["word"]: row[value] or 0 for row in scores}
    order |= {row["word"]: row["difference"] for row in scores if row.get("difference")}
    return sorted(scores, key=lambda row: (order[row["word"]], row["word"], row["place"]))


def _read_axis(stored: Stored) -> Row:
    ensembles, scores = stored.rows("axes", "place"), stored.rows("axis_scores", "place", "word")
    is_listed = ensembles[0]["is_listed"]
    return _counted(scores) | {
        "ensemble": ensembles[0]["ensemble"],
        "is_listed": is_listed,
        "rows": along_the_axis(
            scores if is_listed else most_telling(scores, (stored.top + 1) // 2), "score"
        ),
        "ensembles": ensembles,
        "poles": stored.rows("axis_poles", "word"),
        "pairs": stored.rows("axis_pairs", "word", "other"),
    }


def _read_similarity(stored: Stored) -> Row:
    rows = stored.rows("similarities", "place")
    return {"rows": rows, "word": rows[0]["word"], "other": rows[0]["other"]}


def _methods(asked: list[Row]) -> list[str]:
    methods = []
    if not all(it.get("by") for it in asked):
        methods.append(
            "An axis score, a similarity or an association is the mean over an ensemble's runs, "
            "with a 95% interval by Student's t. For bootstrap runs the interval rests on their "
            "spread, and so allows for which texts were collected. For other runs it is that of "
            "their mean."
        )
    if any(it["against"] for it in asked):
        methods.append(
            "A difference between models of one text leaves out the median difference of all "
            f"words, and has Welch's test. The {FALSE_DISCOVERIES} over all words and ensembles."
        )
    if any(it["against"] or it.get("by") for it in asked):
        placed = "Between texts, each use was placed on the axis, less the place of a typical use."
        methods += [OF_WINDOWS, placed, OF_THE_TEST]
    return methods


def _section(kind: str, figures: Callable[[Stored], Row], **fields: Any) -> Section:
    def read(stored: Stored) -> Row:
        given = {row["role"]: row["words"] for row in stored.rows("paper/given_words")}
        return given | figures(stored) | {"caveats": stored.rows("caveats", "place")}

    return Section(
        title=f"The {kind} {{name}}",
        further_methods=_methods,
        subject=lambda it: {kind: it["name"], "name": it["name"], "kind": kind, "by": it.get("by")},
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
