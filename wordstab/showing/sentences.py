"""What a site writes as the commands do: the findings, and the cells of a CSV file.

A site runs a copy of this file where wordstab is not installed, so it imports nothing of ours.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Facts = Mapping[str, Any]  # a row of a view

# What a spreadsheet would run. A plain number is harmless.
_FORMULA = re.compile(r"(?![+-][0-9]+(\.[0-9]+)?\Z)[=+@\t\r-]")
_OF_CONTEXTS = (
    "A change is a change of contexts, which topic and genre cause as readily as meaning does."
)
NOISE_CAVEATS = {
    "documents": _OF_CONTEXTS,
    "splits": _OF_CONTEXTS,
    "runs": "The words were tested against the ensembles' own runs. A change says that the models "
    "differ, and not that their texts do.",
    "none": "Nothing was tested, so any of these differences may be noise.",
}
_PLACE = (
    "A place is the mean cosine of the words around each use to {}. It is 0 for a typical word of "
    "the same documents."
)
PLACES = {
    "axis": _PLACE.format("the positive words, less that to the negative ones"),
    "similarity": _PLACE.format("the second word"),
    "association": _PLACE.format("A, less that to B"),
}


def share_with_interval(
    share: float, low: float | None, high: float | None, digits: int = 0
) -> str:
    if low is None or high is None:
        span = "no interval, which needs three runs"
    elif high - low < 1e-12:
        span = "no interval, since these runs are too alike to give one"
    else:
        span = f"95% interval {max(low, 0):.{digits}%} to {min(high, 1):.{digits}%}"
    return f"{share:.{digits}%} ({span})"


def of_ensemble(scores: Facts) -> str:
    """From a row of `ensemble_stability`."""
    mean, k = scores["mean_stability"], scores["k"]
    figure = share_with_interval(mean, scores["stability_low"], scores["stability_high"], 1)
    return (
        f"Mean stability {figure}: two runs share {mean * k:.1f} of a word's {k} nearest "
        "neighbours."
    )


def of_word(scores: Facts, low: float | None, high: float | None) -> str:
    """From a row of `stabilities`."""
    stability, k = scores["stability"], scores["k"]
    return (
        f"Stability {share_with_interval(stability, low, high)}: two runs share "
        f"{stability * k:.1f} of its {k} nearest neighbours."
    )


def of_model(fit: Facts, is_adjusted: bool) -> str:
    """From a row of `word_models` or `regression_fits`."""
    r2, label = (fit["adjusted_r2"], "adjusted R²") if is_adjusted else (fit["r2"], "R²")
    if r2 is None:
        return "All words are equally stable, so there is nothing to explain."
    if fit["held_out_r2"] is not None:
        label += f"; {fit['held_out_r2']:.0%} on held-out words"
    return f"The features explain {r2:.0%} of the differences in stability ({label})."


def of_texts(summary: Facts, level: float) -> Iterator[str]:
    """From a row of `contrast_summary` or `timeline_summary`."""
    changed, question = summary["changed_words"], summary.get("question", "time")
    verb = {"groups": "differ", "trend": "follow the trend", "time": "changed"}[question]
    words = _share(summary, "listed word" if summary["is_listed"] else "word")
    yield f"{words} {verb} beyond chance (q < {level})."
    if not changed:
        least = summary["median_detectable_change"]
        noun = "log ratio" if summary["measure"] == "frequency" else "change"
        size = f"a {noun} of about {least:.2f} or more" if least else f"no {noun} of any size"
        yield (
            "That does not show that they are alike: in a typical word, this design could detect "
            f"{size}."
        )
    elif question == "time":
        breaks, drifts = summary["breaks"], summary["drifts"]
        yield (
            f"Of those, {breaks:,} changed at one time (a break) and {drifts:,} slowly (a drift); "
            f"for {changed - breaks - drifts:,} it is unclear which."
        )


def of_shared_shift(summary: Facts) -> Iterator[str]:
    if shift := round(summary["shared_change"] or 0, 2):
        yield (
            f"All words share a shift of {shift:.2f}, in style or topic, which is no part of a "
            "word's own change."
        )


def of_first_mover(summary: Facts, groups: Sequence[Facts]) -> str:
    """From a word's rows of `timeline_groups`, in order of rank."""
    first, *later = groups
    if first["rank"] is None:
        return f"No {summary['per_column']} alone moved beyond chance."
    if first["lead"] is None:
        return f"Only {first['side']} moved beyond chance."
    column = summary["covariate"]
    unit = "years" if summary["is_dated"] or column == "year" else f"units of {column}"
    leader = first["side"] if first["lead_low"] > 0 else "It is not sure who"
    lead = _estimate(first["lead"], first["lead_low"], first["lead_high"], "z.3g")
    return (
        f"{leader} moved first. The lead of {first['side']} on {later[0]['side']}, in {unit}, "
        f"is {lead}."
    )


def of_senses(summary: Facts, senses: int) -> Iterator[str]:
    """From a row of `sense_summary`."""
    uses = f"{summary['uses']:,} uses of {summary['word']!r}"
    if labelled := summary["labelled_uses"]:
        yield f"{uses} were sorted into {senses} senses by {labelled:,} labelled ones."
        yield (
            f"Of those, {summary['accuracy']:.0%} were sorted rightly when their labels were "
            "held out."
        )
    else:
        yield f"{uses} fall into {senses} groups."


def of_differences(differing: int, tested: int, level: float) -> str:
    """Those of an axis, a similarity or an association."""
    if not tested:
        return "No difference could be tested."
    noun = "difference" if tested == 1 else "differences"
    return f"Beyond chance (q < {level}): {differing:,} of {tested:,} {noun}."


def of_consistency(axis: Facts) -> Iterator[str]:
    """From a row of `axes`."""
    if (correlation := axis.get("consistency")) is not None:
        yield f"In {axis['ensemble']}, two runs' scores correlate {correlation:.2f}."


def of_similarity(row: Facts) -> str:
    """From an ensemble's row of `similarities`."""
    cosine = _estimate(row["cosine"], row["low"], row["high"])
    return (
        f"In {row['ensemble']}, the cosine of {row['word']} and {row['other']} is {cosine}, where "
        f"two random words have {row['random_cosine']:z.3f}."
    )


def of_association(row: Facts) -> str:
    """From an ensemble's row of `associations`."""
    size = _estimate(row["effect_size"], row["low"], row["high"])
    p_value = row["targets_p_value"]
    test = "" if p_value is None else f", with p = {p_value:.2g} over the target words"
    return f"In {row['ensemble']}, the effect size is {size}{test}."


def of_comparison(summary: Facts, level: float) -> Iterator[str]:
    """From a row of `comparison_summary`."""
    if summary["tested_words"]:
        yield f"{_share(summary, 'tested word')} changed more than noise explains (q < {level})."
    if (summary["median_z"] or 0) > 1:
        yield "The two differ throughout, so go by the size of a change more than by the test."


def of_two_corpora(summary: Facts) -> Iterator[str]:
    """How they were tested. Only a comparison that an earlier release stored has splits."""
    needs = f"To be tested, a word needs {summary['min_count']} uses on each side"
    if summary["splits"]:
        yield f"The noise is that of {summary['splits']} random splits of both corpora. {needs}."
    else:
        yield summary["design"] or "The test is of words' contexts, against shuffles of documents."
        yield f"{needs}, in several documents."


def _estimate(value: float, low: float | None, high: float | None, format: str = "z.3f") -> str:
    span = "" if low is None else f" (95% interval {low:{format}} to {high:{format}})"
    return f"{value:{format}}{span}"


def _share(summary: Facts, noun: str) -> str:
    tested = summary["tested_words"]
    return f"{summary['changed_words']:,} of {tested:,} {noun}{'' if tested == 1 else 's'}"


def defused(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
