"""Commands for the study of stability across languages."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import ingest
from wordstab.cli.options import DEFAULT_DB, AsCsv, AsJson, Db, Encoding, Replace
from wordstab.cli.output import check_formats, counted, print_data, print_table, say, suggest


def _arguments(parameters: dict[str, Any]) -> dict[str, Any]:
    """Every parameter of a command but its output flags is one of its function's."""
    check_formats(parameters["as_csv"], parameters["as_json"])
    return {name: value for name, value in parameters.items() if not name.startswith("as_")}


@ingest.command()
def bibles(
    paths: Annotated[list[Path], Argument(help="Files, folders or archives.")],
    testament: Annotated[
        Literal["old", "new"] | None,
        Option(help="Keep this testament alone.", case_sensitive=False),
    ] = None,
    min_verses: Annotated[
        int, Option(help="Leave out Bibles with fewer verses. 23326 is three quarters of one.")
    ] = 1,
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
    strict: Annotated[
        bool, Option("--strict", help="Refuse an unreadable file; do not skip it.")
    ] = False,
    replace: Replace = False,
    db: Db = DEFAULT_DB,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Read Bible translations, a corpus each.

    Reads verse tables, eBible text, USFM, and CES, OSIS, USFX, USX and Zefania XML.
    """
    rows = wordstab.ingest_bibles(**_arguments(locals()))
    if print_data(rows, as_csv, as_json):
        return
    print_table(rows)
    if len(rows) == 1:
        suggest(db, "train", rows[0]["corpus"])
    else:
        options = ("--algorithm", "cbow", "--dim", "300", "--study", f"bibles{suffix}")
        suggest(db, "train", f"*{suffix}", *options)


@ingest.command()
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
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Read WALS, and match the corpora's languages to it."""
    summary = wordstab.ingest_wals(**_arguments(locals()))
    columns = ("corpus", "iso639_3", "wals_code", "wals_name", "wals_features", "matched_by")
    if print_data(summary.matches, as_csv, as_json, whole=summary, columns=columns):
        return
    say(
        f"WALS: {counted(summary.languages, 'language')}, {counted(summary.features, 'feature')}, "
        f"{counted(summary.values, 'value')}."
    )
    if matched := [row for row in summary.matches if row["wals_code"]]:
        print_table(matched, columns)
    if unmatched := [row["corpus"] for row in summary.matches if not row["wals_code"]]:
        say(f"No entry for {', '.join(unmatched)}. --match LANGUAGE=ENTRY gives one.")
