"""How the scores on benchmarks are described."""

from wordstab.db import Row
from wordstab.db.ensemble_section import MEAN_STABILITY
from wordstab.showing.blocks import Blocks, Caveats
from wordstab.showing.columns import grid, number, percent, text
from wordstab.showing.messages import counted
from wordstab.showing.sections import Section, own


def describe(found: Row, asked: Row) -> Blocks:
    rows, ensembles = found["rows"], [text("ensemble"), MEAN_STABILITY]
    if len({row["ensemble"] for row in rows}) == 1:
        first, ensembles = rows[0], []
        yield f"{first['ensemble']} was scored in {counted(first['runs'], 'run')}."
        if first["k"]:
            yield f"Its mean stability at k = {first['k']} is {first['mean_stability']:.0%}."
    yield grid(
        "Scores over the runs. Where the vectors cover under half of a benchmark, they say little.",
        rows,
        *(*ensembles, text("benchmark"), text("method"), text("metric")),
        *(number("mean", "mean_score"), number("lowest", "min_score")),
        *(number("highest", "max_score"), number("guessing", "majority_score")),
        percent("coverage"),
    )
    yield Caveats(found["caveats"])


SECTION = Section(
    title="Benchmarks for {ensemble}",
    method="The scores use only the words that all of an ensemble's runs have.",
    subject=own("ensemble"),
    read=lambda stored: {"rows": stored.rows("quality_and_stability", "benchmark", "method")},
    describe=describe,
    charts=["quality"],
    arguments=lambda settings: {
        "benchmarks": [settings["benchmark"]],
        "tagger": settings["method"] if settings.get("epochs") else None,
    },
)
