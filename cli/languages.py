"""Commands for the study of stability across languages."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import analyze, ingest
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Encoding, K, Replace, Strict, Study
from wordstab.cli.output import counted, print_table, say, suggest

if TYPE_CHECKING:
    from wordstab.compute.explaining.languages.analysis import LanguagesAnalysis

_WEIGHTS_SHOWN = 10


@ingest.command()
@with_formats
def bibles(
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    testament: Annotated[
        Literal["old", "new"] | None,
        Option(help="Keep this testament alone.", case_sensitive=False),
    ] = None,
    min_verses: Annotated[
        int, Option(help="Leave out Bibles with fewer verses. 23326 is three quarters of one.")
    ] = 1,
    max_verses: Annotated[
        int | None, Option(help="Leave out Bibles with more verses, in both testaments together.")
    ] = None,
    suffix: Annotated[str, Option(help="Added to each name, as in --suffix=-nt.")] = "",
    language: Annotated[
        str | None, Option(help="ISO 639 code of them all. Default: from index.csv or each file.")
    ] = None,
    index: Annotated[
        Path | None, Option(help="A table of file and iso639_3. Default: index.csv beside them.")
    ] = None,
    vref: Annotated[
        Path | None, Option(help="eBible's list of references. Default: vref.txt beside them.")
    ] = None,
    encoding: Encoding = None,
    strict: Strict = False,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Read Bible translations, a corpus each.

    Reads verse tables, eBible text, USFM, and CES, OSIS, USFX, USX and Zefania XML.

    \b
    Example:
      wordstab ingest bibles data/bibles --testament new --suffix=-nt
    """
    rows = wordstab.ingest_bibles(
        paths,
        testament=testament,
        min_verses=min_verses,
        max_verses=max_verses,
        suffix=suffix,
        language=language,
        index=index,
        vref=vref,
        encoding=encoding,
        strict=strict,
        replace=replace,
        db=db,
    )
    if printer.prints_data(rows):
        return
    print_table(rows)
    if len(rows) == 1:
        suggest(db, "train", rows[0]["corpus"])
    else:
        options = ("--algorithm", "cbow", "--dim", "300", "--study", f"bibles{suffix}")
        suggest(db, "train", f"*{suffix}", *options)


@ingest.command()
@with_formats
def wals(
    path: Annotated[Path, Argument(help="A CLDF release's folder or archive, or the wide CSV.")],
    match: Annotated[
        list[str] | None,
        Option(
            help="Give a language another entry, as in bod=tmo: a WALS code, a Glottocode, none "
            "or auto; repeatable."
        ),
    ] = None,
    encoding: Encoding = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace another release, with all results from it.")
    ] = False,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Read WALS, and match the corpora's languages to it.

    \b
    Example:
      wordstab ingest wals data/wals --match bod=tmo
    """
    summary = wordstab.ingest_wals(path, match=match, encoding=encoding, replace=replace, db=db)
    columns = ("corpus", "iso639_3", "wals_code", "wals_name", "wals_features", "matched_by")
    if printer.prints_data(summary.matches, whole=summary, columns=columns):
        return
    say(
        f"WALS: {counted(summary.languages, 'language')}, {counted(summary.features, 'feature')}, "
        f"{counted(summary.values, 'value')}."
    )
    if matched := [row for row in summary.matches if row["wals_code"]]:
        print_table(matched, columns)
    if unmatched := [row["corpus"] for row in summary.matches if not row["wals_code"]]:
        say(f"No entry for {', '.join(unmatched)}. --match LANGUAGE=ENTRY gives one.")


@analyze.command()
@with_formats
def languages(
    study: Study,
    k: K = None,
    best_translation: Annotated[
        bool,
        Option("--best-translation", help="Score a language by its most stable corpus."),
    ] = False,
    average_with: Annotated[
        str | None, Option(help="Average in the scores of this study, such as one of Wikipedias.")
    ] = None,
    alpha: Annotated[
        float | None, Option(help="Ridge penalty. Default: the best for a held-out language.")
    ] = None,
    bootstraps: Annotated[int, Option(help="Samples for the weights' errors.")] = 1000,
    seed: Annotated[int, Option(help="Seed of the samples and shuffles.")] = 1,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Test whether typology predicts a language's stability.

    --csv prints the weights, and --json the whole report.

    \b
    Example:
      wordstab ingest bibles data/bibles --suffix=-bible
      wordstab ingest wals data/wals
      wordstab train '*-bible' --runs 2 --study bibles
      wordstab analyze languages bibles --bootstraps 100
    """
    report = wordstab.analyze_languages(
        study,
        k=k,
        best_translation=best_translation,
        average_with=average_with,
        alpha=alpha,
        bootstraps=bootstraps,
        seed=seed,
        db=db,
    )
    if printer.prints_data(report.weights, whole=report):
        return
    fit = report.regression
    say(f"{study}: {fit['languages']} languages, {counted(fit['features'], 'WALS column')}.")
    if report.left_out:
        names = ", ".join(f"{row['language_name']} ({row['iso639_3']})" for row in report.left_out)
        _say_wrapped(f"Left out, since WALS says too little of them: {names}.")
    for paragraph in report.verdict.split("\n"):
        say()
        _say_wrapped(paragraph)
    say()
    _print_checks(report)
    say()
    _say_wrapped(
        f"On its own languages the ridge (alpha {fit['alpha']:g}) has R² {fit['r2']:.2f}. Shuffled "
        f"scores reach {fit['permuted_r2']:.2f} (p = {fit['r2_p_value']:.3f})."
    )
    if fit["caveat"]:
        _say_wrapped(fit["caveat"])
    if not fit["passes_test"]:
        say("The model fails a test against shuffled scores, so its weights are no findings.")
        return
    say("Its largest weights, in points of stability:")
    print_table(
        [
            {
                "weight": f"{100 * row['weight']:+.2f}",
                "95% interval": " to ".join(
                    f"{100 * row[end]:+.2f}" for end in ("weight_low", "weight_high")
                ),
                "feature": row["feature"],
            }
            for row in report.weights[:_WEIGHTS_SHOWN]
        ]
    )
    suggest(db, "serve")


def _print_checks(report: "LanguagesAnalysis") -> None:
    print_table(
        [
            {
                "held out": row["held_out"],
                "predictor": row["predictor"],
                "mean error": f"{100 * row['mean_abs_error']:10.1f}",
                "R²": f"{row['held_out_r2']:5.2f}",
            }
            for row in report.checks
        ]
    )


def _say_wrapped(paragraph: str) -> None:
    for line in textwrap.wrap(paragraph, 96):
        say(line)
