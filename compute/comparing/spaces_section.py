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
    yield grid("Each measure, over the pairs of runs.", measures, *columns)
    yield Caveats(found["caveats"])


SECTION = Section(
    title="Whole spaces of {ensemble_a} and {ensemble_b} at k = {k}",
    subject=own("k", ensemble_a="ensemble", ensemble_b="other"),
    read=lambda stored: {"rows": stored.rows("space_measures")},
    describe=describe,
)
