"""Commands for whole spaces: writing one out, and measuring pairs of them."""

from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from typer import Argument, Option

import wordstab
from wordstab.cli.app import app
from wordstab.cli.formats import Printer, with_formats
from wordstab.cli.options import DEFAULT_DB, Db, Ensemble
from wordstab.cli.output import counted, print_table, say

_MEASURES = {
    "overlap": "overlap",
    "jaccard": "Jaccard",
    "rank_biased_overlap": "rank-biased overlap",
    "procrustes_distance": "Procrustes distance",
    "eigenspace_overlap": "eigenspace overlap",
    "cka": "linear CKA",
}


@app.command()
def vectors(
    ensemble: Ensemble,
    path: Annotated[Path, Argument(help="The file to write: .vec, .txt, .bin or .parquet.")],
    run: Annotated[int | None, Option(help="One run, from 1. Default: the consensus.")] = None,
    format: Annotated[
        Literal["text", "binary", "parquet"] | None, Option(help="Default: by the file's name.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite the file.")] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the consensus vectors, or one run's, to a file.

    \b
    Example:
      wordstab vectors speeches consensus.vec
    """
    written = wordstab.export_vectors(
        ensemble, path, run=run, format=format, replace=replace, db=db
    )
    what = "the consensus" if run is None else f"run {run}"
    say(
        f"{written.path}: {what} of {ensemble}, {counted(written.words, 'word')} "
        f"by {counted(written.dim, 'dimension')}."
    )


@app.command()
@with_formats
def spaces(
    ensemble: Ensemble,
    other: Annotated[
        str | None, Argument(help="A second ensemble. Default: the first one's own runs.")
    ] = None,
    k: Annotated[int, Option(help="Neighbours to compare.")] = 10,
    db: Db = DEFAULT_DB,
    *,
    printer: Printer,
) -> None:
    """Measure how alike whole runs are, in six ways.

    \b
    Example:
      wordstab spaces speeches
    """
    rows = wordstab.spaces(ensemble, other, k=k, db=db)
    if printer.prints_data(rows):
        return
    say(
        f"{counted(len(rows), 'pair')} of runs, on {counted(rows[0]['words'], 'shared word')}, "
        f"with {counted(rows[0]['k'], 'neighbour')}."
    )
    say()
    print_table(
        [
            {"measure": label, "mean": fmean(values), "lowest": min(values), "highest": max(values)}
            for name, label in _MEASURES.items()
            if (values := [row[name] for row in rows if row[name] is not None])
        ]
    )
