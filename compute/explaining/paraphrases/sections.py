"""How an encoder's cosines of paraphrases are described, and an ensemble's beside them."""

from wordstab.db import Row
from wordstab.showing.blocks import Blocks, Caveats
from wordstab.showing.columns import count, grid, number, raw_grid, text
from wordstab.showing.sections import Section, Stored, own


def describe_layers(found: Row, asked: Row) -> Blocks:
    layers = found["layers"]
    yield f"{found['encoder']} on {found['paraphrases']}. Layer 0 is the embeddings."
    yield raw_grid(layers, [it for it in layers[0] if any(row[it] is not None for row in layers)])


def describe_ratings(found: Row, asked: Row) -> Blocks:
    rows = [it for it in found["rows"] if it.get("layer") is None or it["length_group"] == "all"]
    caption = "Spearman's correlation of cosines with the ratings."
    if found.get("revision"):
        yield f"The encoder's revision was {found['revision']}."
        caption += " No layer means all together."
    yield grid(
        caption,
        rows,
        *(count("layer"), text("lengths", "length_group"), count("pairs")),
        *(number("mean rating", "mean_rating"), number("Spearman", "spearman")),
        number("standard deviation", "spearman_std_dev"),
    )
    yield Caveats(found["caveats"])


def _read(stored: Stored) -> Row:
    return {"rows": stored.rows("paraphrase_correlations", "layer", "length_group")}


PARAPHRASES = Section(
    title="{encoder} on {paraphrases}",
    method="The study of paraphrases in an encoder follows @burdick2020.",
    subject=lambda it: {
        "paraphrases": it["paraphrases"],
        "encoder": f"{it['model']}+special-tokens" if it["special_tokens"] else it["model"],
    },
    summary="encodings",
    read=_read,
    describe=describe_ratings,
    charts=["layers", "separation", "word-cosines"],
)

BASELINE = Section(
    title=PARAPHRASES.title,
    subject=own("paraphrases", "ensemble", encoder="ensemble"),
    read=_read,
    describe=describe_ratings,
)
