"""How ensembles, and the pairs of them in a study, are described."""

from wordstab.db.session import Row
from wordstab.options.depths import headline_k
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Grid, Next
from wordstab.showing.columns import Column, count, grid, interval, number, percent, text
from wordstab.showing.messages import counted
from wordstab.showing.sections import Section, own
from wordstab.showing.significance import CITABLE, share_interval

MEAN_STABILITY = percent("mean stability", "mean_stability")


def of_training(found: Row) -> Caveats:
    caveats = [found["caveat"]] if found["caveat"] else []
    if found["vary"] in ("seed", "order"):
        caveats.append(
            "These runs share one text. For claims about language, train with --vary bootstrap."
        )
    return Caveats(caveats)


def describe(found: Row, asked: Row) -> Blocks:
    opening = f"{found['ensemble']}: {counted(found['runs'], 'run')}"
    if found["words"] is None or found["mean_stability"] is None:
        reason = "Stability needs two runs" if found["runs"] < 2 else "No word is in every run"
        yield f"{opening}. {reason}, so only neighbours are stored."
        return
    yield f"{opening}, {counted(found['words'], 'word')} scored."
    yield sentences.of_ensemble(found)
    among = "frequent words" if found["corpus"] else "words"
    yield f"Most stable {among}:  {', '.join(found['most_stable'])}."
    yield f"Least stable {among}: {', '.join(found['least_stable'])}."
    if found["vary"] == "bootstrap":
        length = f" for {counted(found['epochs'], 'epoch')}" if found["epochs"] else ""
        yield f"Each run read a resample of the documents{length}; --vary seed keeps one text."
    yield of_training(found)
    example = next((word for word in found["most_stable"] if word[0].isalpha()), None)
    yield Next(["word", found["ensemble"], example] if example else ["serve"])


def describe_several(found: Row, asked: Row) -> Blocks:
    rows = found["rows"]
    if len(rows) == 1:
        yield from describe(rows[0], asked)
        return
    yield overview(rows)
    own_caveats = [f"{row['ensemble']}: {row['caveat']}" for row in rows if row["caveat"]]
    yield Caveats([*own_caveats, *of_training(rows[0] | {"caveat": None}).sentences])
    yield Next(["serve"])


def overview(rows: list[Row]) -> Grid:
    return grid(
        "The mean stability of each ensemble's words.",
        rows,
        *(text("ensemble"), text("corpus"), text("varied", "vary")),
        *(count("runs"), count("words"), count("k")),
        *(MEAN_STABILITY, interval("stability_", ".1%")),
    )


def _word_interval(row: Row) -> str | None:
    low, high = share_interval(row["stability"], row["std_error"])
    return None if low is None else f"{low:.0%} to {high:.0%}"


def _describe_words(found: Row, asked: Row) -> Blocks:
    if extremes := [row for row in found["rows"] if row["place"] <= (asked["top"] + 1) // 2]:
        yield grid(
            f"The most and the least stable of the {extremes[0]['among']}, at k = {found['k']}. "
            f"A neighbour can be cited if it is {CITABLE}.",
            extremes,
            *(text("end", "extreme"), text("word"), count("uses", "frequency")),
            *(percent("stability"), Column("95% interval", _word_interval)),
            text("citable neighbours (runs, documents)", "citable", most=4),
        )
    yield grid(
        f"Stability at k = {found['k']} by how often a word is used.",
        found["bands"],
        *(count("uses", "min_frequency", "max_frequency"), count("words"), MEAN_STABILITY),
        number("middle half of the words", "lower_quartile", "upper_quartile", format=".1%"),
    )


def _describe_pairs(found: Row, asked: Row) -> Blocks:
    if pairs := [row for row in found["rows"] if row["ensemble_a"] < row["ensemble_b"]]:
        yield grid(
            f"Stability at k = {pairs[0]['k']} between two ensembles, and within each on the same "
            "words.",
            pairs,
            *(text("A", "ensemble_a"), text("B", "ensemble_b"), count("words")),
            percent("between", "mean_stability"),
            *(percent("within A", "floor_a"), percent("within B", "floor_b")),
        )


ENSEMBLE = Section(
    title="The words of {ensemble}",
    subject=lambda it: {"ensemble": it["name"], "k": headline_k(it["ks"])},
    read=lambda stored: {
        "rows": stored.rows("paper/extreme_words"),
        "bands": stored.rows("stability_by_frequency", "min_frequency"),
    },
    describe=_describe_words,
    charts=["histogram", "frequency", "pos"],
)

STUDY = Section(
    title="Between the ensembles of {study}",
    subject=own(study="name"),
    read=lambda stored: {"rows": stored.rows("ensemble_pairs", "ensemble_a", "ensemble_b")},
    describe=_describe_pairs,
    charts=["pairs", "algorithms", "domains", "settings", "ranking"],
)
