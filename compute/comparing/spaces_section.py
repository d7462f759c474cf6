"""How the measures of whole spaces are described."""

from statistics import fmean

from wordstab.db import Row
from wordstab.showing.blocks import Blocks, Caveats
from wordstab.showing.columns import grid, number, text
from wordstab.showing.messages import counted
from wordstab.showing.sections import Section, own

_MEASURES = {
    "overlap": "overlap",
    "jaccard": "Jaccard",
    "rank_biased_overlap": "rank-biased overlap",
    "procrustes_distance": "Procrustes distance",
    "eigenspace_overlap": "eigenspace overlap",
    "cka": "linear CKA",
}


def describe(found: Row, asked: Row) -> Blocks:
    if not (rows := found["rows"]):
        return
    measures = [
        {"measure": label, "mean": fmean(values), "lowest": min(values), "highest": max(values)}
        for name, label in _MEASURES.items()
        if (values := [row[name] for row in rows if row[name] is not None])
    ]
    words = counted(rows[0]["words"], "shared word")
    yield (
        f"Over {counted(len(rows), 'pair')} of runs and {words}, "
        f"the {rows[0]['k']} nearest neighbours overlap by {measures[0]['mean']:.0%}."
    )
    columns = text("measure"), number("mean"), number("lowest"), number("highest")
    pairs = "runs"
    if found.get("ensemble_a") != found.get("ensemble_b"):
        pairs = f"a run of {found['ensemble_a']} and one of {found['ensemble_b']}"
    yield grid(f"Each measure, over the pairs of {pairs}.", measures, *columns)
    yield Caveats(found["caveats"])


SECTION = Section(
    title="Whole spaces of {ensemble_a} at k = {k}",
    subject=own("k", ensemble_a="ensemble", ensemble_b="other"),
    read=lambda stored: {"rows": stored.rows("space_measures")},
    describe=describe,
)
