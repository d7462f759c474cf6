"""What a report says of each kind of result. A new analysis is one record here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from wordstab.compute.texts.axes.axis import along_the_axis, most_telling
from wordstab.db import Row
from wordstab.options.depths import headline_k
from wordstab.showing.messages import counted
from wordstab.showing.significance import CITABLE, LEVEL, is_significant, share_interval
from wordstab.workflows.report.tables import (
    Column,
    Table,
    chance,
    count,
    interval,
    number,
    percent,
    span,
    text,
)


@dataclass(frozen=True, kw_only=True)
class Section:
    title: str  # with the subject's columns in braces
    method: str = ""  # for any analysis of the kind, citing as `Bibliography.cite` does
    # From the settings of all the report's analyses of the kind, what else their method needs.
    further_methods: Callable[[list[Row]], list[str]] = lambda settings: []
    # From the settings, the values by which views, queries and charts know the result.
    subject: Callable[[Row], Row]
    summary: str | None = None  # a view or query, each of whose rows goes to the next two
    says: Callable[[Row], str] = lambda row: ""
    warns: Callable[[Row], Iterable[str]] = lambda row: ()
    tables: Sequence[Table] = ()
    # Sentences for the words of the last table, of which there are none without --examples.
    examples: Table | None = None
    # A chart of more than the subject, such as of a word, is drawn for the last table's first rows.
    charts: Sequence[str] = ()
    # Those arguments of its function that are not simply its settings.
    arguments: Callable[[Row], Row] = lambda settings: {}


def _own(*names: str, **renamed: str) -> Callable[[Row], Row]:
    wanted = {name: name for name in names} | renamed
    return lambda settings: {column: settings[setting] for column, setting in wanted.items()}


def _named(kind: str) -> Callable[[Row], Row]:
    return lambda it: {kind: it["name"], "name": it["name"], "listed": bool(it.get("words"))}


# Stability


def _word_interval(row: Row) -> str | None:
    if row["std_error"] is None:
        return None
    return " to ".join(f"{end:.1%}" for end in share_interval(row["stability"], row["std_error"]))


STABILITY = (percent("stability"), Column("95% interval", _word_interval))
_MIDDLE_HALF = span("middle half of the words", "lower_quartile", "upper_quartile", format=".1%")
_MEAN = percent("mean stability", "mean_stability")

_ENSEMBLE = Section(
    title="The words of {ensemble}",
    subject=lambda it: {"ensemble": it["name"], "k": headline_k(it["ks"])},
    tables=[
        Table(
            "The most and the least stable of the {among}, at k = {k}. A neighbour can be cited "
            f"if it is {CITABLE}.",
            "paper/extreme_words",
            [
                *(text("end", "extreme"), text("word"), count("frequency"), *STABILITY),
                text("citable neighbours (runs, documents)", "citable"),
            ],
            choose=lambda rows, _, top: [row for row in rows if row["place"] <= (top + 1) // 2],
        ),
        Table(
            "Stability at k = {k} by how often a word occurs.",
            "stability_by_frequency",
            [
                span("occurrences", "min_frequency", "max_frequency", format=","),
                *(count("words"), _MEAN, _MIDDLE_HALF),
            ],
            ["min_frequency"],
        ),
    ],
    charts=["histogram", "frequency", "pos"],
)

_STUDY = Section(
    title="Between the ensembles of {study}",
    subject=_own(study="name"),
    tables=[
        Table(
            "Stability at k = {k} between two ensembles, and within each on the same words.",
            "ensemble_pairs",
            [
                *(text("A", "ensemble_a"), text("B", "ensemble_b"), count("words")),
                percent("between", "mean_stability"),
                *(percent("within A", "floor_a"), percent("within B", "floor_b")),
            ],
            ["ensemble_a", "ensemble_b"],
            lambda rows, *_: [row for row in rows if row["ensemble_a"] < row["ensemble_b"]],
        )
    ],
    charts=["pairs", "algorithms", "domains", "settings", "ranking"],
)


# Claims

_FALSE_DISCOVERIES = "q-values control the false discovery rate ({benjamini1995})"
_CLAIMS = (
    "An axis score, a similarity or an association is the mean over an ensemble's runs, with a 95% "
    "interval by Student's t. For bootstrap runs the interval rests on the spread of the runs, and "
    "so allows for which texts were collected. For other runs it is that of their mean."
)
_DIFFERENCES = (
    "A difference between ensembles uses only the words that every run of all of them has. It adds "
    "the two sides' variances, with Welch's degrees of freedom. Between bootstrap ensembles, its "
    "error is narrowed where the differences of many other words show it to be too wide. "
    f"The {_FALSE_DISCOVERIES} over all words and ensembles of one analysis."
)
_ROLES = {"negative": "The negative pole", "positive": "The positive pole"}
_ROLES |= {role: f"The targets {role.upper()}" for role in "xy"}
_ROLES |= {role: f"The attributes {role.upper()}" for role in "ab"}


def _figure(heading: str, name: str) -> list[Column]:
    def matched(row: Row) -> str | None:
        value = row[f"matched_{name}"]
        return None if value in (None, row[name]) else f"{value:z.3f}"

    return [
        *(number(heading, name), interval(), Column("at matched size", matched)),
        *(number("difference"), interval("difference_")),
        *(chance("p", "p_value"), chance("q", "q_value")),
    ]


def _claim(kind: str, **fields: Any) -> Section:
    return Section(
        title=f"The {kind} {{name}}",
        subject=lambda settings: _named(kind)(settings) | {"kind": kind},
        says=lambda row: f"{_ROLES[row['role']]}: {', '.join(row['words'])}.",
        further_methods=lambda own: [_CLAIMS, *[_DIFFERENCES] * any(it["against"] for it in own)],
        **fields,
    )


_AXIS = _claim(
    "axis",
    method="A word's score on an axis is its mean cosine to the words of the positive pole, less "
    "that to the words of the negative pole (compare {garg2018}).",
    summary="paper/given_words",
    tables=[
        Table(
            "The mean score of the words. Consistency is the correlation between two runs' scores.",
            "axes",
            [text("ensemble"), number("consistency"), *_figure("mean score", "mean_score")[:-1]],
            ["place"],
        ),
        Table(
            "Words on the axis, from its negative end.",
            "axis_scores",
            [
                *(text("word"), text("ensemble", only_if_varied=True), *_figure("score", "score")),
                text("changes side without", "flipped_by"),
            ],
            ["place", "word"],
            lambda rows, subject, top: along_the_axis(
                rows if subject["listed"] else most_telling(rows, (top + 1) // 2), "score"
            ),
        ),
    ],
    charts=["axis", "axis-differences", "axis-series"],
)

_SIMILARITY = _claim(
    "similarity",
    tables=[
        Table(
            "The cosine of {word} and {other}, beside that of two random words.",
            "similarities",
            [text("ensemble"), number("random", "random_cosine"), *_figure("cosine", "cosine")],
            ["place"],
        )
    ],
    charts=["similarity"],
)

_ASSOCIATION = _claim(
    "association",
    method="Associations were measured by the word embedding association test ({caliskan2017}), "
    "whose effect size is positive if X lies nearer than Y to A rather than B. Its two-sided "
    "p-value is over partitions of the targets.",
    summary="paper/given_words",
    tables=[
        Table(
            "The effect size of the association.",
            "associations",
            [
                *(text("ensemble"), chance("p of the targets", "targets_p_value")),
                *_figure("effect size", "effect_size"),
            ],
            ["place"],
        )
    ],
    charts=["association"],
)


# Differences in use


def _changed(rows: list[Row], subject: Row, top: int) -> list[Row]:
    """The listed words, or else the content words that passed the test."""
    if subject.get("listed"):
        return rows
    return [row for row in rows if row["is_content"] and is_significant(row["q_value"])][:top]


def _tested(row: Row) -> str:
    if not row["tested_words"]:
        return "No word was tested."
    words = counted(row["tested_words"], "tested word")
    return f"Of {words}, {row['changed_words']:,} passed the test at q < {LEVEL}."


def _of_design(row: Row) -> str:
    least = row["median_detectable_change"]
    power = (
        "In most words, this design could not detect any change."
        if least is None
        else f"In the median word, a change of {least:.2f} would be found four times in five."
    )
    tested = (
        f"A word needed {row['min_count']:,} uses, and there were {row['shuffles']:,} shuffles."
    )
    return f"{row['design']} {tested} {_tested(row)} {power}"


def _time(heading: str, *names: str) -> Column:
    def cell(row: Row) -> str | None:
        if any(row[name] is None for name in names):
            return None
        return " to ".join(str(row[f"{name}_date"] or f"{row[name]:.10g}") for name in names)

    return Column(heading, cell, is_number=False)


def _of_contexts(own: list[Row]) -> list[str]:
    described = {
        False: "A use of a word was described by the vectors of the words around it, from one "
        "skip-gram run ({mikolov2013b}) on all the texts (compare {rodriguez2023}).",
        True: "With an encoder, a use of a word was described by the encoder's vector for it.",
    }
    return [
        *(described[has] for has in sorted({bool(it["encoder"]) for it in own})),
        "A word's change says how far its typical contexts lie apart, from 0 for the same to about "
        f"1 for unrelated ones. It was tested by permutation, and {_FALSE_DISCOVERIES}.",
    ]


_CHANGE = [
    *(text("word"), count("uses", "frequency"), number("change", format="z.2f")),
    *(interval("change_", format="z.2f"), chance("q", "q_value")),
]
_PARTS = [count("documents"), count("clusters"), count("tokens")]


def _sentences(view: str) -> Table:
    columns = [text("word"), text("side"), text("sentence"), text("document")]
    return Table("The sentence that shows each side best.", view, columns, ["word", "place"])


_CONTRAST = Section(
    title="The contrast {name}",
    further_methods=_of_contexts,
    subject=_named("contrast"),
    summary="contrast_summary",
    says=_of_design,
    warns=lambda row: [*row["warnings"], *row["caveats"]],
    tables=[
        Table("The groups.", "contrast_groups", [text("group", "side"), *_PARTS], ["place"]),
        Table(
            "Words by how much their use differs, with the words near them that mark each side.",
            "contrasts",
            [
                *_CHANGE,
                *(text("first group", "context_a"), text("second group", "context_b")),
                *(text("stands apart", "apart"), text("its contexts", "context_apart")),
            ],
            ["-change", "word"],
            _changed,
        ),
    ],
    examples=_sentences("contrast_sentences"),
    charts=["contrast"],
)

_TIMELINE = Section(
    title="The timeline {name}",
    further_methods=lambda own: [
        *_of_contexts(own),
        "A word's onset is the time that divides its uses best, unless it drifts slowly.",
    ],
    subject=_named("timeline"),
    summary="timeline_summary",
    says=lambda row: (
        f"{_of_design(row)} The changes include {counted(row['breaks'], 'break')} at one time and "
        f"{counted(row['drifts'], 'slow drift')}."
    ),
    warns=_CONTRAST.warns,
    tables=[
        Table(
            "The periods.", "timeline_periods", [text("period", "period_label"), *_PARTS], ["place"]
        ),
        Table(
            "Words by how much their use moved, with the words near them before and after.",
            "timelines",
            [
                *(_CHANGE[0], *_CHANGE[2:], text("shape"), _time("onset", "onset")),
                _time("95% interval", "onset_low", "onset_high"),
                *(text("before", "context_before"), text("after", "context_after")),
            ],
            ["-change", "word"],
            _changed,
        ),
    ],
    examples=_sentences("timeline_sentences"),
    charts=["timeline"],
)

_NOISE_CAVEATS = {
    "splits": "A change is a change of contexts, which topic and genre cause as readily as meaning "
    "does. Documents are taken to be independent.",
    "runs": "The words were tested against the chance in training alone. A change says that the "
    "models differ, and not that their texts do.",
    "none": "Nothing was tested, so any of these differences may be noise.",
}

_COMPARE = Section(
    title="{a} against {b}",
    method="To compare two ensembles, neighbours were searched again among their shared words. A "
    "word's agreement is the cosine between its vectors in a run of each, after one space is "
    "rotated onto the other. Its change is the distance between its aligned vectors, less that of "
    "words as frequent.",
    further_methods=lambda own: [
        f"The test is against the agreement that noise alone leaves, and {_FALSE_DISCOVERIES}."
        for it in own
        if it["noise"] != "none"
    ],
    subject=lambda it: (
        _own("a", "b", ensemble_a="a", ensemble_b="b")(it) | {"k": headline_k(it["k"])}
    ),
    summary="comparison_summary",
    says=lambda row: (
        f"The two share {counted(row['words'], 'word')}, whose {row['k']} nearest neighbours "
        f"overlap by {row['mean_overlap']:.1%}"
        + ("" if row["floor"] is None else f", where noise alone leaves {row['floor']:.1%}")
        + f". {_tested(row)}"
    ),
    warns=lambda row: [_NOISE_CAVEATS[row["noise"]]],
    tables=[
        Table(
            "The content words that changed most, with the neighbours that they lost and gained.",
            "compare/words",
            [
                *(text("word"), number("change", format="z.2f"), number("agreement")),
                number("expected", "expected_agreement"),
                *(chance("q", "q_value"), text("lost"), text("gained")),
            ],
            choose=_changed,
        )
    ],
    charts=["overlap", "changes"],
    arguments=lambda settings: {"splits": 0} if settings.get("noise") == "none" else {},
)

_SPACES = Section(
    title="Whole spaces of {ensemble_a} at k = {k}",
    subject=_own("k", ensemble_a="ensemble", ensemble_b="other"),
    tables=[
        Table(
            "Runs of {ensemble_a} against runs of {ensemble_b}, on {words:,} words.",
            "space_measures",
            [
                *(count("run", "run_a"), count("other run", "run_b"), number("overlap")),
                *(number("Jaccard", "jaccard"), number("rank-biased", "rank_biased_overlap")),
                number("Procrustes distance", "procrustes_distance"),
                *(number("eigenspace overlap", "eigenspace_overlap"), number("CKA", "cka")),
            ],
            ["run_a", "run_b"],
        )
    ],
)


# What explains stability

_FIT = [number("R²", "r2"), number("adjusted", "adjusted_r2"), number("held out", "held_out_r2")]
_WEIGHTS = Table(
    "The heaviest weights, in stability for each unit of a feature.",
    "feature_weights",
    [
        *(text("feature"), number("weight", format="z.3g")),
        number("standard error", "std_error", ".3g"),
        number("for a standard deviation", "standardized_weight"),
    ],
    ["feature"],
    lambda rows, _, top: sorted(
        (it for it in rows if not it["is_tangled"]),
        key=lambda it: -abs(it["standardized_weight"] or 0),
    )[:top],
)

_WORDS = Section(
    title="What explains stability in {ensemble}",
    method="The regression of stability on the features of words follows @pierrejean2020.",
    subject=lambda it: _own("ensemble", subject="ensemble")(it) | {"analysis": "words"},
    tables=[
        Table("The fit, as a mean over the runs.", "word_models", [count("words"), *_FIT]),
        Table(
            "The change in stability from a feature's low values to its high ones. The second is "
            "left out where other features decide its sign.",
            "explain/word_importance",
            [
                *(text("feature"), number("R² lost without", "r2_loss")),
                *(number("alone", "effect_alone"), number("others held equal", "effect")),
            ],
        ),
        _WEIGHTS,
    ],
    charts=["weights", "ablation", "effects"],
)

_PAIRS = Section(
    title="What explains overlap in {study}",
    method="The ridge regression over pairs of ensembles follows @burdick2020.",
    subject=lambda it: _own("study", subject="study")(it) | {"analysis": "pairs"},
    tables=[
        Table("The fit.", "regression_fits", [count("observations"), count("features"), *_FIT]),
        _WEIGHTS,
    ],
    charts=["pair-weights", "pair-ablation"],
)

_ZONES = Section(
    title="Stable zones in {ensemble}",
    method="The clustering of stable words follows @pierrejean2020.",
    subject=_own("ensemble"),
    tables=[
        Table(
            "How well two runs' clusterings agree.",
            "zone_summary",
            [
                *(number("Rand index", "rand"), number("by chance", "chance_rand")),
                number("adjusted", "adjusted_rand"),
            ],
        ),
        Table(
            "The zones.",
            "stable_zones",
            [count("zone"), count("words"), _MEAN, number("cohesion"), text("examples")],
            ["zone"],
        ),
    ],
    charts=["zone-map"],
)

_K = Section(
    title="The choice of k in {ensemble}",
    method="The comparison of values of k follows @pierrejean2020.",
    subject=_own("ensemble"),
    tables=[
        Table(
            "Stability at each k, and its mean correlation with that at the others.",
            "paper/stability_by_k",
            [count("k"), count("words"), _MEAN, number("correlation", "mean_correlation")],
        )
    ],
)

_CONCRETENESS = Section(
    title="Concreteness in {ensemble}",
    method="The analysis of concreteness follows @pierrejean2020.",
    subject=_own("ensemble"),
    tables=[
        Table(
            "Spearman's correlations among the nouns, at k = {k}.",
            "concreteness_summary",
            [
                *(count("nouns"), number("concreteness and stability", "concreteness_stability")),
                number("frequency and stability", "frequency_stability"),
                number("frequency and concreteness", "frequency_concreteness"),
            ],
        )
    ],
)

_SETTINGS = Section(
    title="One setting at a time in {study}",
    method="The comparison of settings follows @pierrejean2020.",
    subject=_own("study"),
    tables=[
        Table(
            "Overlap at k = {k} with {baseline}, beside the floor that chance alone leaves.",
            "setting_effects",
            [
                *(text("variant"), text("setting"), text("from", "baseline_value")),
                *(text("to", "value"), count("words"), percent("overlap", "mean_stability")),
                percent("floor"),
            ],
            ["variant"],
        ),
        Table(
            "Tests with the runs as units, and with Bonferroni's correction.",
            "setting_tests",
            [
                *(text("A", "variant_a"), text("B", "variant_b"), number("difference")),
                *(number("t", format="z.1f"), chance("p", "adjusted_p_value")),
            ],
            ["variant_a", "variant_b"],
        ),
    ],
)

_LANGUAGES = Section(
    title="Typology in {study}",
    method="The regression on the features of the World Atlas of Language Structures "
    "({dryer2013}) follows @burdick2020, and was checked on held-out languages and families.",
    subject=_own("study"),
    summary="language_regressions",
    says=lambda row: (
        f"On {row['languages']:,} languages and {row['features']:,} columns, R² is "
        f"{row['r2']:.2f}, where shuffled scores reach {row['permuted_r2']:.2f}. {row['verdict']}"
    ),
    tables=[
        Table(
            "How much less a predictor errs than a baseline, on what it was not fitted on.",
            "language_comparisons",
            [
                *(text("held out", "held_out"), text("predictor"), text("baseline")),
                *(number("gain"), interval("gain_"), chance("p", "p_value"), text("finding")),
            ],
            ["held_out", "predictor", "baseline"],
        )
    ],
    charts=["checks", "typology-weights", "areas"],
)


# Benchmarks and encoders

_EVALUATE = Section(
    title="Benchmarks for {ensemble}",
    method="The scores use only the words that all of an ensemble's runs have.",
    subject=_own("ensemble"),
    tables=[
        Table(
            "Scores. Where the vectors cover under half of a benchmark, its score says little.",
            "quality_and_stability",
            [
                *(text("benchmark"), text("method"), text("metric"), number("mean", "mean_score")),
                *(span("range of the runs", "min_score", "max_score"), percent("coverage")),
            ],
            ["benchmark", "method"],
        )
    ],
    charts=["quality"],
    arguments=lambda settings: {
        "benchmarks": [settings["benchmark"]],
        "tagger": settings["method"] if settings.get("epochs") else None,
    },
)

_RATINGS = Table(
    "Spearman's correlation of cosines with the ratings. No layer means all together.",
    "paraphrase_correlations",
    [
        *(count("layer"), text("lengths", "length_group"), count("pairs")),
        *(number("Spearman", "spearman"), number("standard deviation", "spearman_std_dev")),
    ],
    ["layer", "length_group"],
    lambda rows, *_: [row for row in rows if row["layer"] is None or row["length_group"] == "all"],
)

_PARAPHRASES = Section(
    title="{encoder} on {paraphrases}",
    method="The study of paraphrases in an encoder follows @burdick2020.",
    subject=lambda it: {
        "paraphrases": it["paraphrases"],
        "encoder": it["model"] + "+special-tokens" * it["special_tokens"],
    },
    summary="encodings",
    says=lambda row: f"The encoder's revision was {row['revision']}.",
    tables=[_RATINGS],
    charts=["layers", "separation", "word-cosines"],
)

_BASELINE = Section(
    title=_PARAPHRASES.title, subject=_own("paraphrases", encoder="ensemble"), tables=[_RATINGS]
)

# In the order of the report.
SECTIONS = {
    "ensemble": _ENSEMBLE,
    "study": _STUDY,
    "contrast": _CONTRAST,
    "timeline": _TIMELINE,
    "axis": _AXIS,
    "similarity": _SIMILARITY,
    "association": _ASSOCIATION,
    "compare": _COMPARE,
    "spaces": _SPACES,
    "words": _WORDS,
    "zones": _ZONES,
    "k": _K,
    "concreteness": _CONCRETENESS,
    "pairs": _PAIRS,
    "settings": _SETTINGS,
    "languages": _LANGUAGES,
    "evaluate": _EVALUATE,
    "paraphrases": _PARAPHRASES,
    "baseline": _BASELINE,
}
