"""How contrasts, timelines and a word's uses are described."""

from collections.abc import Sequence
from functools import partial

from wordstab.db import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Code, Grid, Heading, Hint, Next, Quotation
from wordstab.showing.columns import Column, chance, count, grid, interval, number, text
from wordstab.showing.messages import counted, shortened
from wordstab.showing.sections import FALSE_DISCOVERIES, Section, Stored
from wordstab.showing.significance import LEVEL, is_significant

_WORDS_SHOWN, _GROUPS_SHOWN, _SENTENCES_A_SIDE, _METADATA_SHOWN = 20, 12, 2, 4
_IN_A_LINE = 6  # context words
_TRACK = 21  # characters, from a position of -0.5 to one of 1.5
_INTERVAL, _Q = interval("change_", "z.2f"), chance("q", "q_value")


def describe_contrast(found: Row, asked: Row) -> Blocks:
    labels = [group["side"] for group in found["groups"]]
    if len(labels) == 2:
        columns = [
            Column("uses", lambda row: f"{row['frequency_a']:,} / {row['frequency_b']:,}"),
            text(f"near it: {labels[0]}", "context_a"),
            text(f"near it: {labels[1]}", "context_b"),
        ]
    else:
        near = text("near it there", "context_apart", _IN_A_LINE)
        columns = [count("uses", "frequency"), text("stands apart", "apart"), near]
    yield from _finding(found, asked)
    groups = found["groups"][: None if asked.get("in_full") else _GROUPS_SHOWN]
    yield _parts("The groups.", found, groups, "side")
    if len(groups) < len(labels):
        yield Hint(f"... and {len(labels) - len(groups)} more.")
    yield from _listing(found, asked, columns)
    for row in found["shown"]:
        yield _heading(row)
        for side in _of(row, found["sides"]):
            if side["context_words"] or len(labels) == 2:
                rate = f"{counted(side['frequency'], 'use')} ({side['per_million']:,.0f} a million)"
                title = f"{found['covariate']} {side['side']}: {rate}"
                yield from _side(title, side["context_words"], found, row, side["place"])
    yield from _closing(found, "contrast")
    if found["shown"] and not found["shown"][0]["word"].startswith("-"):
        given = [name for name in ("by", "breaks", "step") if asked.get(name)]
        flags = [word for name in given for word in (f"--{name}", str(asked[name]))]
        yield Next(["uses", found["corpus"], found["shown"][0]["word"], *flags])


def describe_timeline(found: Row, asked: Row) -> Blocks:
    yield from _finding(found, asked)
    if asked.get("in_full"):
        yield _parts("The periods.", found, found["periods"], "period_label")
    near = [text(f"near it {side}", f"context_{side}") for side in ("before", "after")]
    columns = [Column("when", _when, is_number=False), count("uses", "frequency"), *near]
    yield from _listing(found, asked, columns)
    for row in found["shown"]:
        yield _heading(row)
        yield grid(
            "",
            _of(row, found["points"]),
            *(text(found["covariate"], "period_label"), count("uses")),
            Column("earlier".center(_TRACK // 2 + 1) + "later".center(_TRACK // 2), _track, False),
            text("typically near it", "context_words", _IN_A_LINE),
        )
        if _of(row, found["sentences"]):
            for place, side in enumerate(("before", "after"), 1):
                title = f"{side.capitalize()}: {counted(row[f'frequency_{side}'], 'use')}"
                yield from _side(title, row[f"context_{side}"], found, row, place)
    yield from _closing(found, "timeline")
    if found["shown"] and not found["shown"][0]["word"].startswith("-"):
        yield Next(["plot", "timeline", found["timeline"], found["shown"][0]["word"]])


def describe_uses(found: Row, asked: Row) -> Blocks:
    by, near = found["by"], f" near {found['near']!r}" if found["near"] else ""
    documents = counted(found["documents"], "document")
    yield f"{counted(found['uses'], 'use')} of {found['word']!r}{near}, in {documents}."
    for group in found["groups"] or [{"group": None}]:
        if by:
            title = f"no {by}" if group["group"] is None else f"{by} {group['group']}"
            yield Heading(
                f"{title}: {counted(group['uses'], 'use')} in "
                f"{counted(group['documents'], 'document')} "
                f"({group['per_million']:,.0f} a million words)"
            )
        yield from (_quotation(row) for row in found["rows"] if row["group"] == group["group"])
    if 0 < (shown := len(found["rows"])) < found["uses"]:
        yield Hint(f"These {shown:,} are evenly spread; --top gives more, and --csv all.")


def _finding(found: Row, asked: Row) -> Blocks:
    yield from sentences.of_texts(found, LEVEL)
    yield found["design"]
    if left_out := found["documents_left_out"]:
        yield f"{counted(left_out, 'document')} played no part."
    if asked.get("in_full"):
        yield f"A word needed {found['min_count']:,} uses, and had {found['shuffles']:,} shuffles."
        if least := found["median_detectable_change"]:
            yield f"In the median word, a change of {least:.2f} would be found four times in five."


def _parts(caption: str, found: Row, rows: list[Row], label: str) -> Grid:
    clusters = count(f"values of {found['cluster_column']}", "clusters")
    sizes = count("documents"), clusters, count("tokens")
    return grid(caption, rows, text(found["covariate"], label), *sizes)


def _listing(found: Row, asked: Row, columns: Sequence[Column]) -> Blocks:
    """The listed words, or else the content words that pass the test."""
    top, caption = asked.get("top"), "Words by how much their use differs."
    if not found["encoder"]:
        caption += (
            " A change runs from 0 (the same company of words) to about 1 (unrelated company)."
        )
    opening = [text("word"), number("change", format="z.2f"), _INTERVAL]
    if found["is_listed"]:
        caption += " Detectable is about the least that the test would find, four times in five."
        tested = [row for row in found["rows"] if row["q_value"] is not None]
        test = [chance("p", "p_value"), _Q, Column("detectable", _detectable)]
        yield grid(
            caption, tested[: None if asked.get("in_full") else top], *opening, *test, *columns
        )
        return
    passed = [row for row in found["rows"] if is_significant(row["q_value"])]
    rows = [row for row in passed if asked.get("all_words") or row["is_content"]] or passed
    yield grid(caption, rows[: _WORDS_SHOWN if top is None else top], *opening, _Q, *columns)
    if hidden := len(passed) - len(rows):
        yield Hint(f"Not listed: {hidden:,} function words and numbers (--all-words).")


def _detectable(row: Row) -> str:
    return "none" if row["detectable_change"] is None else f"{row['detectable_change']:.2f}"


def _when(row: Row) -> str:
    if row.get("shape") is None:
        return ""
    onset, low, high = (
        row[f"{name}_date"] or (row[name] is not None and f"{row[name]:.10g}")
        for name in ("onset", "onset_low", "onset_high")
    )
    shape = f"break in {onset}" if row["shape"] == "break" else str(row["shape"])
    return shape if low == high else f"{shape} ({low} to {high})"


def _track(point: Row) -> Code | None:
    if point["position"] is None:
        return None
    low, middle, high = (
        min(max(round((point[name] + 0.5) * (_TRACK - 1) / 2), 0), _TRACK - 1)
        for name in ("position_low", "position", "position_high")
    )
    return Code(" " * low + "-" * (middle - low) + "o" + "-" * (high - middle))


def _heading(row: Row) -> Heading:
    figures = f"change {row['change']:z.2f} ({_INTERVAL.cell(row)}), q {_Q.cell(row)}"
    verdict = _when(row) if is_significant(row["q_value"]) else "within chance"
    return Heading(f"{row['word']}: {', '.join(filter(None, (figures, verdict)))}")


def _side(title: str, near: list[str] | None, found: Row, row: Row, place: int) -> Blocks:
    yield f"  {title}" + (f", near {', '.join(near[:_IN_A_LINE])}" if near else "")
    uses = [use for use in _of(row, found["sentences"]) if use["place"] == place]
    yield from map(_quotation, uses[:_SENTENCES_A_SIDE])


def _quotation(use: Row) -> Quotation:
    facts = [f"{key} {shortened(str(it), 30)}" for key, it in (use["metadata"] or {}).items()]
    source = "; ".join(filter(None, (use["document"], ", ".join(facts[:_METADATA_SHOWN]))))
    return Quotation(use["text_before"], use["as_written"], use["text_after"], source)


def _closing(found: Row, kind: str) -> Blocks:
    yield Caveats(found["caveats"])
    yield Hint(
        f"Stored as the {kind} {found[kind]!r}. Add --show WORD to read any tested word in full."
    )


def _of(row: Row, others: Sequence[Row]) -> list[Row]:
    return [each for each in others if each["word"] == row["word"]]


def _read(kind: str, stored: Stored) -> Row:
    """Words are shown in full only where their sentences may leave. Charts show their paths."""
    [summary], rows = stored.rows(f"{kind}_summary"), stored.rows(f"{kind}s", "-change", "word")
    if not summary["is_listed"]:
        rows = [row for row in rows if row["is_content"] and is_significant(row["q_value"])]
        rows = rows[: stored.top]
    words = [row["word"] for row in rows]
    quoted = stored.rows(f"{kind}_sentences", "word", "place", word=words, rank=1)
    found = summary | {
        "rows": rows,
        "shown": [row for row in rows if _of(row, quoted)],
        "sentences": quoted,
        "caveats": [*summary["warnings"], *summary["caveats"]],
    }
    if kind == "timeline":
        return found | {"periods": stored.rows("timeline_periods", "place"), "points": []}
    sides = stored.rows("contrast_sides", "place", word=words)
    return found | {"groups": stored.rows("contrast_groups", "place"), "sides": sides}


def _methods(asked: list[Row]) -> list[str]:
    described = {
        False: "A use of a word was described by the vectors of the words around it, from one "
        "skip-gram run ({mikolov2013b}) on all the texts (compare {rodriguez2023}).",
        True: "With an encoder, a use of a word was described by the encoder's vector for it.",
    }
    return [
        *(described[has] for has in sorted({bool(it["encoder"]) for it in asked})),
        "A word's change says how far its typical contexts lie apart, from 0 for the same to about "
        f"1 for unrelated ones. It was tested by permutation, and {FALSE_DISCOVERIES}.",
    ]


CONTRAST = Section(
    title="The contrast {contrast}",
    further_methods=_methods,
    subject=lambda settings: {"contrast": settings["name"]},
    read=partial(_read, "contrast"),
    describe=describe_contrast,
    charts=["contrast"],
)

TIMELINE = Section(
    title="The timeline {timeline}",
    further_methods=lambda asked: [
        *_methods(asked),
        "A word's onset is the time that divides its uses best, unless it drifts slowly.",
    ],
    subject=lambda settings: {"timeline": settings["name"]},
    read=partial(_read, "timeline"),
    describe=describe_timeline,
    charts=["timeline"],
)
