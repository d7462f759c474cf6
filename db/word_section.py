"""How one word of an ensemble is described."""

import re

from wordstab.db.ensemble_section import of_training
from wordstab.db.session import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Heading, Hint, Paragraph, Quotation
from wordstab.showing.columns import Column, count, grid, number, text
from wordstab.showing.messages import counted
from wordstab.showing.significance import CITABLE, share_interval


def describe(found: Row, asked: Row) -> Blocks:
    word, k = found["word"], found["k"]
    facts = [found["pos"], found["frequency"] and counted(found["frequency"], "use")]
    known = ", ".join(filter(None, facts))
    yield Heading(f"{word} in {found['ensemble']}" + (f" ({known})" if known else ""))
    yield sentences.of_word(found, *share_interval(found["stability"], found["std_error"]))
    columns = [
        text("neighbour", "neighbor"),
        Column("found", lambda row: f"in {row['runs']} of {found['runs']} runs", is_number=False),
        *(number("mean rank", "mean_rank", format=".1f"), number("cosine", "mean_similarity")),
        *(count("uses", "frequency"), count("documents")),
    ]
    if citable := [row for row in found["neighbors"] if row["is_citable"]]:
        yield grid(f"Neighbours that can be cited ({CITABLE}).", citable, *columns)
    else:
        yield Paragraph(f"No neighbour can be cited ({CITABLE}).")
    others = found["neighbors"][len(citable) :]
    yield grid("These may owe their place to chance, or to a few documents:", others[:k], *columns)
    if rest := others[k:]:
        most = counted(rest[0]["runs"], "run")
        yield Hint(f"and {len(rest)} more, in at most {most} (--csv lists all)")
    yield of_training(found)
    if found["examples"]:
        yield Paragraph("In the corpus:")
    for example in found["examples"]:
        yield Quotation(*_split_at(word, example["sentence"]), source=example["document"])


def _split_at(word: str, sentence: str) -> tuple[str, str, str]:
    spelling = re.escape(word)
    found = re.search(rf"\b{spelling}\b", sentence, re.I) or re.search(spelling, sentence, re.I)
    if not found:  # a lemma, which the text may spell otherwise, so nothing is cut off
        return "", sentence, ""
    return sentence[: found.start()], found[0], sentence[found.end() :]
