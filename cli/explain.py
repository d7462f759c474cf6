"""Commands that explain why some words are less stable than others."""

from typing import Annotated, Any

from typer import Option

import wordstab
from wordstab.cli.app import analyze
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Ensemble, K, Study
from wordstab.cli.output import counted, percent, print_table, say
from wordstab.showing.significance import LEVEL

K25 = Annotated[int | None, Option("--k", help="Neighbours to compare. Default: 25.")]
MinCount = Annotated[int, Option(help="Leave out words that occur less often.")]
AllWords = Annotated[
    bool, Option("--all-words", help="Not only nouns, names, verbs, adjectives and adverbs.")
]
Without = Annotated[list[str] | None, Option(help="Leave out this feature; repeatable.")]

_WEIGHTS_SHOWN = 10


def _rounded(value: float | None, digits: int = 2) -> str:
    return "undefined" if value is None else f"{value:z.{digits}f}"


def _decimals(value: float | None) -> str:
    return "" if value is None else f"{value:z6.3f}"


@analyze.command()
@with_formats
def words(
    ensemble: Ensemble,
    k: K25 = None,
    min_count: MinCount = 5,
    all_words: AllWords = False,
    without: Without = None,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Find which features of a word explain its stability.

    \b
    Example:
      wordstab analyze words speeches --without senses
    """
    report = wordstab.analyze_words(
        ensemble, k=k, min_count=min_count, all_words=all_words, without=without, db=db
    )
    if printer.prints_data(report.features, whole=report):
        return
    say(f"{ensemble}: {counted(report.words, 'word')} at k = {report.k}, a model for each run.")
    if report.adjusted_r2 is None:
        say("All of them are equally stable, so there is nothing to explain.")
        return
    say(
        f"The features explain {percent(report.adjusted_r2)} of the differences in stability "
        f"(adjusted R²; {percent(report.held_out_r2)} on held-out words)."
    )
    say(f"The model loses most without {report.features[0]['feature']}.")
    say()
    print_table(
        [
            {
                "feature": row["feature"],
                "R² lost without": _decimals(row["r2_loss"]),
                "R² alone": _decimals(row["r2_alone"]),
                "VIF": "" if row["vif"] is None else f"{row['vif']:4.1f}",
                "effect alone": _effect(row, "_alone"),
                "others held equal": "cannot be told" if row["is_tangled"] else _effect(row, ""),
            }
            for row in report.features
        ]
    )
    say("An effect is the change in stability from a feature's low values to its high ones.")
    if tangled := [row["feature"] for row in report.features if row["is_tangled"]]:
        say(f"Other features stand in for {', '.join(tangled)}, so only the effect alone is given.")


def _effect(row: dict[str, Any], kind: str) -> str:
    if row[f"most_stable{kind}"] is None:
        return f"{100 * row[f'effect{kind}']:+z.0f} points"
    return f"{row[f'most_stable{kind}']} highest, {row[f'least_stable{kind}']} lowest"


@analyze.command()
@with_formats
def pairs(
    study: Study,
    k: K = None,
    alpha: Annotated[float, Option(help="The ridge penalty.")] = 1.0,
    without: Without = None,
    raw_frequency: Annotated[
        bool, Option("--raw-frequency", help="Use counts, as Burdick did, and not their logarithm.")
    ] = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Weigh word, data and algorithm over pairs of ensembles.

    \b
    Example:
      wordstab analyze pairs my-study
    """
    report = wordstab.analyze_pairs(
        study, k=k, alpha=alpha, without=without, raw_frequency=raw_frequency, db=db
    )
    if printer.prints_data(report.weights, whole=report):
        return
    say(f"{study}: {report.rows:,} rows from {report.ensembles} ensembles at k = {report.k}.")
    if report.r2 is None:
        say("All of them have the same stability, so there is nothing to explain.")
        return
    say(
        f"The features explain {percent(report.r2)} of the differences in stability "
        f"(R²; {percent(report.held_out_r2)} on held-out words)."
    )
    say(f"The model loses most without {report.groups[0]['feature_group']}.")
    say()
    print_table(
        [
            {
                "features": row["feature_group"],
                "R² lost without": _decimals(row["r2_loss"]),
                "R² alone": _decimals(row["r2_alone"]),
            }
            for row in report.groups
        ]
    )
    say()
    print_table(report.weights[:_WEIGHTS_SHOWN])
    if rest := report.weights[_WEIGHTS_SHOWN:]:
        say(f"and {len(rest)} more (--csv lists all)")


@analyze.command()
@with_formats
def zones(
    ensemble: Ensemble,
    k: K25 = None,
    top: Annotated[int, Option(help="How many of the most stable words to cluster.")] = 300,
    clusters: Annotated[int, Option(help="Number of clusters.")] = 10,
    min_count: MinCount = 5,
    all_words: AllWords = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Cluster the most stable words, and see if runs agree.

    \b
    Example:
      wordstab analyze zones speeches --top 100 --clusters 5
    """
    report = wordstab.analyze_zones(
        ensemble, k=k, top=top, clusters=clusters, min_count=min_count, all_words=all_words, db=db
    )
    if printer.prints_data(report.zones, whole=report):
        return
    clustered = sum(row["words"] for row in report.zones)
    say(f"{ensemble}: the {clustered:,} most stable of {report.words:,} words at k = {report.k}.")
    say(
        f"Two runs cluster them with a Rand index of {report.rand:.2f} "
        f"(chance {report.chance_rand:.2f}, adjusted {_rounded(report.adjusted_rand)})."
    )
    say(
        f"A word and its neighbours correlate {_rounded(report.neighbor_correlation)} in stability."
    )
    say()
    print_table(report.zones, ("zone", "words", "mean_stability", "cohesion", "examples"))


@analyze.command("k")
@with_formats
def choice_of_k(
    ensemble: Ensemble,
    against: Annotated[str | None, Option(help="Use the overlap with this ensemble.")] = None,
    min_count: MinCount = 5,
    all_words: AllWords = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """See how much the number of neighbours matters.

    \b
    Example:
      wordstab analyze k speeches
    """
    report = wordstab.analyze_k(
        ensemble, against=against, min_count=min_count, all_words=all_words, db=db
    )
    if printer.prints_data(report.ks, whole=report):
        return
    other = f" against {report.against}" if report.against else ""
    say(f"{ensemble}{other}: {counted(report.words, 'word')}.")
    if report.best_k:
        say(f"Stability at k = {report.best_k} correlates best with that at the other values.")
    say()
    print_table(report.ks)


@analyze.command()
@with_formats
def settings(
    study: Study,
    baseline: Annotated[
        str | None, Option(help="Default: the ensemble that has the most variants.")
    ] = None,
    k: K25 = None,
    min_count: MinCount = 5,
    all_words: AllWords = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Compare each changed setting with chance alone.

    \b
    Example:
      wordstab analyze settings my-study --baseline speeches
    """
    report = wordstab.analyze_settings(
        study, baseline=baseline, k=k, min_count=min_count, all_words=all_words, db=db
    )
    if printer.prints_data(report.variants, whole=report):
        return
    say(f"{study}: variants of {report.baseline} at k = {report.k}.")
    if most := max(report.variants, key=lambda row: row["loss"], default=None):
        say(
            f"With {most['setting']} {most['value']}, a word keeps "
            f"{percent(most['mean_stability'])} "
            f"of its neighbours, where a second training keeps {percent(most['floor'])}."
        )
    between = [
        row["adjusted_p_value"]
        for row in report.tests
        if row["variant_b"] != report.baseline and row["t"] is not None
    ]
    if between:
        differing = sum(p < LEVEL for p in between)
        say(f"Pairs of variants that differ beyond chance: {differing} of {len(between)}.")
    say()
    print_table(
        report.variants,
        ("setting", "value", "words", "mean_stability", "floor", "loss", "adjusted_p_value"),
    )


@analyze.command()
@with_formats
def concreteness(
    ensemble: Ensemble,
    k: K25 = None,
    min_count: MinCount = 5,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Relate the concreteness of nouns to their stability.

    \b
    Example:
      wordstab ingest lexicon lexicons/norms.csv
      wordstab analyze concreteness speeches
    """
    report = wordstab.analyze_concreteness(ensemble, k=k, min_count=min_count, db=db)
    if printer.prints_data(report.correlations, whole=report):
        return
    found = report.summary
    say(f"{ensemble}: {counted(report.nouns, 'rated noun')} at k = {report.k}.")
    for end in ("concrete", "abstract"):
        say(
            f"The {found['extreme_nouns']:,} most {end} are rated {found[f'{end}_rating']:.2f}, "
            f"and their neighbours {_rounded(found[f'{end}_neighbor_rating'])}."
        )
    if found["gap_nouns"]:
        say(
            f"Of {counted(found['gap_nouns'], 'concrete noun')} with a significant trend, "
            f"{percent(found['gap_positive_share'])} have less steady cosines to neighbours "
            "rated further from them."
        )
    say()
    print_table(report.correlations)
