"""How a word's senses are described."""

from functools import partial

from wordstab.compute.texts.answer_sections import OF_WINDOWS, quotation, when_of
from wordstab.db import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Heading, Hint, Next
from wordstab.showing.columns import Column, chance, count, grid, number, text
from wordstab.showing.sections import FALSE_DISCOVERIES, Section, Stored
from wordstab.showing.significance import LEVEL, is_significant

_SENTENCES_SHOWN = 2
_SHARE = (
    number("share", format=".0%"),
    number("95% interval", "share_low", "share_high", format=".0%"),
)


def describe(found: Row, asked: Row) -> Blocks:
    rows = found["rows"]
    yield from sentences.of_senses(found, len(rows))
    caption = "The senses."
    if rows[0]["holding"] is not None:
        caption += " One holds from 0 to 1, by how well it comes back in resampled documents."
    alone = f"mostly one {found['cluster_column'] or 'document'}"
    yield grid(
        caption,
        rows,
        *(count("sense"), text("label"), count("uses"), *_SHARE),
        *(number("holds", "holding", format=".2f"), text("first use", "first_use")),
        Column("caution", lambda row: alone if row["rests_on_one"] else None, False),
    )
    if found["covariate"]:
        yield from _differences(found)
    for row in rows:
        if uses := [it for it in found["sentences"] if it["sense"] == row["sense"] and it["rank"]]:
            yield Heading(f"{row['sense']}. {row['label']}")
            yield from (quotation(use, found) for use in uses[:_SENTENCES_SHOWN])
    yield Caveats(found["caveats"])
    yield Hint(
        f"Stored as the senses {found['analysis']!r}. Name or join groups with --rename 1,3=NAME, "
        "or correct them with --labels."
    )
    if found["covariate"]:
        yield Next(["plot", "senses", found["analysis"]])
    elif not found["word"].startswith("-"):
        yield Next(["uses", found["corpus"], found["word"], "--sense", "1"])


def _differences(found: Row) -> Blocks:
    rows, is_timeline = found["rows"], found["question"] == "time"
    passed = [row for row in rows if is_significant(row["q_value"])]
    verb = "were gained or lost" if is_timeline else "differ"
    yield f"{len(passed)} of {len(rows)} senses {verb} beyond chance (q < {LEVEL})."
    yield found["design"]
    between = (
        "from its turn on, less that before" if is_timeline else "in this group, less the rest's"
    )
    yield grid(
        f"A difference is a sense's share {between}. Many uses in one document count for less.",
        rows,
        *(count("sense"), text("label"), text("in", "apart"), number("difference", format="+.0%")),
        number("95% interval", "difference_low", "difference_high", format="+z.0%"),
        *(chance("q", "q_value"), Column("when", when_of, False)),
    )
    sides: dict[str, Row] = {}
    for share in found["shares"]:
        side = sides.setdefault(share["side"], {"side": share["side"], "uses": 0})
        side |= {str(share["sense"]): share, "uses": side["uses"] + share["uses"]}
    columns = [Column(str(row["sense"]), partial(_share, row["sense"])) for row in rows]
    caption = "Each sense's share in per cent, with its 95% interval."
    yield grid(
        caption, list(sides.values()), text(found["covariate"], "side"), count("uses"), *columns
    )


def _share(sense: int, side: Row) -> str:
    share, low, high = (
        round(100 * side[str(sense)][f"share{end}"]) for end in ("", "_low", "_high")
    )
    return f"{share} ({low}–{high})"


def read(stored: Stored) -> Row:
    return {
        "rows": stored.rows("senses", "sense"),
        "shares": stored.rows("sense_shares", "place", "sense"),
        "sentences": stored.rows("sense_sentences", "sense", "rank"),
    }


def _methods(asked: list[Row]) -> list[str]:
    methods = {
        OF_WINDOWS: not all(it["encoder"] for it in asked),
        "A word's uses were grouped by k-means, without any label of their documents.": not all(
            it["labels"] for it in asked
        ),
        "Uses were sorted into labelled senses by logistic regression, and the shares were "
        "corrected by its held-out errors ({angelopoulos2023}).": any(it["labels"] for it in asked),
        "Differences in a sense's share were tested by permuting whole documents or clusters, and "
        f"{FALSE_DISCOVERIES}.": any(it["by"] for it in asked),
    }
    return [sentence for sentence, applies in methods.items() if applies]


SECTION = Section(
    title="The senses {analysis}",
    further_methods=_methods,
    subject=lambda settings: {"analysis": settings["name"]},
    summary="sense_summary",
    read=read,
    describe=describe,
    charts=["senses"],
)
