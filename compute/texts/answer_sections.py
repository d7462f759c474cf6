"""How contrasts, timelines and a word's uses are described."""

from collections.abc import Sequence
from functools import partial

from wordstab.compute.texts.statistics.kernels import WINDOW
from wordstab.compute.texts.statistics.sampling import MAX_DOCUMENTS, MAX_USES_A_DOCUMENT
from wordstab.db import Row
from wordstab.showing import sentences
from wordstab.showing.blocks import Blocks, Caveats, Code, Grid, Heading, Hint, Next, Quotation
from wordstab.showing.columns import Column, chance, count, grid, interval, number, text
from wordstab.showing.messages import counted, shortened
from wordstab.showing.sections import FALSE_DISCOVERIES, Section, Stored
from wordstab.showing.significance import LEVEL, is_significant
from wordstab.values.columns import column_name

_WORDS_SHOWN, _GROUPS_SHOWN, _SENTENCES_A_SIDE, _METADATA_SHOWN = 20, 12, 2, 4
_IN_A_LINE = 6  # context words
_TRACK = 21  # characters
_Q = chance("q", "q_value")


def words_view(kind: str, summary: Row) -> str:
    return f"frequency_{kind}s" if summary["measure"] == "frequency" else f"{kind}s"


def by_sure_size(rows: list[Row]) -> list[Row]:
    """The flagged words and then the others, each by the end of its interval that is nearer 0."""

    def order(row: Row) -> tuple[bool, float, float, str]:
        size = "change" if "change" in row else "log_ratio"
        value, low, high = (row[f"{size}{end}"] or 0 for end in ("", "_low", "_high"))
        return not is_significant(row["q_value"]), -max(low, -high, 0), -abs(value), row["word"]

    return sorted(rows, key=order)


def describe_contrast(found: Row, asked: Row) -> Blocks:
    labels = [group["side"] for group in found["groups"]]
    if len(labels) == 2:
        near = [
            text(f"near it: {it}", f"context_{at}") for it, at in zip(labels, "ab", strict=True)
        ]
        uses, sides = _both("frequency_a", "frequency_b"), f"in {labels[0]} / in {labels[1]}"
    else:
        near = [text("stands apart", "apart"), text("near it there", "context_apart", _IN_A_LINE)]
        uses, sides = Column("uses", _apart), "elsewhere / in the group that stands apart"
    yield from _finding(found, asked)
    groups = found["groups"][: None if asked.get("in_full") else _GROUPS_SHOWN]
    yield _parts("The groups.", found, groups, "side")
    if len(groups) < len(labels):
        yield Hint(f"... and {len(labels) - len(groups)} more.")
    yield from _listing(found, asked, uses, sides, near)
    for row in found["shown"]:
        yield _heading(row)
        for side in _of(row, found["sides"]):
            if side["context_words"] or side["side"] == row["apart"] or len(labels) == 2:
                rate = f"{counted(side['frequency'], 'use')} ({side['per_million']:,.0f} a million)"
                title = f"{found['covariate']} {side['side']}: {rate}"
                yield from _side(title, side["context_words"], found, row, side["place"])
    yield from _closing(found, "contrast")
    if found["shown"] and not found["shown"][0]["word"].startswith("-"):
        given = [name for name in ("by", "breaks", "step", "where") if asked.get(name)]
        flags = [word for name in given for word in (f"--{name}", str(asked[name]))]
        yield Next(["uses", found["corpus"], found["shown"][0]["word"], *flags])


def describe_timeline(found: Row, asked: Row) -> Blocks:
    yield from _finding(found, asked)
    if asked.get("in_full"):
        yield _parts("The periods.", found, found["periods"], "period_label")
    near = [text(f"near it {side}", f"context_{side}") for side in ("before", "after")]
    uses, when = _both("frequency_before", "frequency_after"), Column("when", when_of, False)
    yield from _listing(found, asked, uses, "before / after its turn", [when, *near])
    of_contexts = found["measure"] == "context"
    heading, format = ("change so far", "z.2f") if of_contexts else ("a million", "z,.0f")
    for row in found["shown"]:
        yield _heading(row)
        points = _of(row, found["points"])
        yield grid(
            "",
            points,
            *(text(found["covariate"], "period_label"), count("uses")),
            *(number(heading, "estimate", format=format), interval("estimate_", format)),
            Column("", partial(track, points, "estimate"), False),
            text("typically near it", "context_words", _IN_A_LINE),
        )
        yield from _who_moved_first(found, _of(row, found["groups"]))
        if _of(row, found["sentences"]):
            for place, side in enumerate(("before", "after"), 1):
                title = f"{side.capitalize()}: {counted(row[f'frequency_{side}'], 'use')}"
                yield from _side(title, row.get(f"context_{side}"), found, row, place)
    yield from _closing(found, "timeline")
    if found["shown"] and not found["shown"][0]["word"].startswith("-"):
        yield Next(["plot", "timeline", found["timeline"], found["shown"][0]["word"]])


def _who_moved_first(found: Row, groups: list[Row]) -> Blocks:
    if not groups:
        return
    yield sentences.of_first_mover(found, groups)
    when = Column("when", lambda row: when_of(row) or "within chance", False)
    yield grid("", groups, text(found["per_column"], "side"), count("uses"), when)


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
        yield from (
            quotation(row, found) for row in found["rows"] if row["group"] == group["group"]
        )
    if 0 < (shown := len(found["rows"])) < found["uses"]:
        yield Hint(f"These {shown:,} are evenly spread; --top gives more, and --csv all.")


def _finding(found: Row, asked: Row) -> Blocks:
    yield from sentences.of_texts(found, LEVEL)
    yield found["design"]
    yield from sentences.of_shared_shift(found)
    if left_out := found["documents_left_out"]:
        yield f"{counted(left_out, 'document')} played no part."
    if asked.get("in_full"):
        yield f"A word needed {found['min_count']:,} uses, and had {found['shuffles']:,} shuffles."
        if least := found["median_detectable_change"]:
            yield f"In the median word, a size of {least:.2f} would be found four times in five."


def _parts(caption: str, found: Row, rows: list[Row], label: str) -> Grid:
    clusters = count(f"values of {found['cluster_column']}", "clusters")
    sizes = count("documents"), clusters, count("tokens")
    return grid(caption, rows, text(found["covariate"], label), *sizes)


def _marked(row: Row) -> str:
    return f"{row['word']} ({row['mark']})" if row["mark"] else str(row["word"])


def _both(*names: str) -> Column:
    return Column("uses", lambda row: " / ".join(f"{row[name]:,}" for name in names))


def _apart(row: Row) -> str:
    return f"{row['frequency'] - row['frequency_apart']:,} / {row['frequency_apart']:,}"


def _rate(row: Row) -> str | None:
    if (log_ratio := row["log_ratio"]) is None:
        return None
    factor = 2 ** abs(log_ratio)
    return f"{'÷' if log_ratio < 0 else '×'}{factor:,.{1 if factor < 10 else 0}f}"


def _listing(found: Row, asked: Row, uses: Column, sides: str, others: Sequence[Column]) -> Blocks:
    """The listed words, or else the content words that pass the test."""
    if found["measure"] == "context":
        size = "change"
        scale = "A change runs from 0 (the same company of words) to about 1 (unrelated company)."
    else:
        size = "log_ratio"
        scale = "A log ratio of 1 is twice as often, and one of -1 half as often."
    caption = (
        f"Words by how much they surely differ. {scale} Uses are those {sides}, and the rate says "
        "how many times as common the word is on the second side."
    )
    opening = [
        Column("word", _marked, False),
        number(size.replace("_", " "), size, format="z.2f"),
        interval(f"{size}_", "z.2f"),
    ]
    top, rate = asked.get("top"), Column("rate", _rate)
    if found["is_listed"]:
        caption += " Detectable is about the least that the test would find, four times in five."
        tested = [row for row in found["rows"] if row["q_value"] is not None]
        detectable = Column("detectable", lambda row: _figure(row[f"detectable_{size}"]))
        columns = [*opening, chance("p", "p_value"), _Q, detectable, uses, rate, *others]
        yield grid(caption, tested[: None if asked.get("in_full") else top], *columns)
        return
    passed = [row for row in found["rows"] if is_significant(row["q_value"])]
    rows = [row for row in passed if asked.get("all_words") or row["is_content"]] or passed
    top = _WORDS_SHOWN if top is None else top
    if size == "log_ratio":  # or the side with the larger ratios would fill the list
        ends = [[row for row in rows if (row[size] > 0) == is_up] for is_up in (True, False)]
        ups = max(top - len(ends[1]), (top + 1) // 2)
        shown = [*ends[0][:ups], *ends[1]][:top]
    else:
        shown = rows[:top]
    yield grid(caption, shown, *opening, _Q, uses, rate, *others)
    if hidden := len(passed) - len(rows):
        yield Hint(f"Not listed: {hidden:,} function words and numbers (--all-words).")


def _figure(size: float | None) -> str:
    return "none" if size is None else f"{size:.2f}"


def when_of(row: Row) -> str:
    if row.get("shape") is None:
        return ""
    onset, low, high = (
        row.get(f"{name}_date") or (row[name] is not None and f"{row[name]:.10g}")
        for name in ("onset", "onset_low", "onset_high")
    )
    return f"{f'break in {onset}' if row['shape'] == 'break' else row['shape']} ({low} to {high})"


def track(points: Sequence[Row], name: str, point: Row) -> Code | None:
    """A figure and its interval as a line of text, on a scale that holds all the figures."""
    if point[name] is None:
        return None
    values = [each[name] for each in points if each[name] is not None]
    room = max((max(values) - min(values)) / 4, 1e-9)
    step = (max(values) - min(values) + 2 * room) / (_TRACK - 1)
    low, middle, high = (
        min(max(round((point[name + end] - min(values) + room) / step), 0), _TRACK - 1)
        for end in ("_low", "", "_high")
    )
    return Code(" " * low + "-" * (middle - low) + "o" + "-" * (high - middle))


def _heading(row: Row) -> Heading:
    size = "change" if "change" in row else "log_ratio"
    span = interval(f"{size}_", "z.2f").cell(row)
    figures = f"{size.replace('_', ' ')} {row[size]:z.2f} ({span}), q {_Q.cell(row)}"
    verdict = when_of(row) if is_significant(row["q_value"]) else "within chance"
    return Heading(f"{row['word']}: {', '.join(filter(None, (figures, verdict)))}")


def _side(title: str, near: list[str] | None, found: Row, row: Row, place: int) -> Blocks:
    yield f"  {title}" + (f", near {', '.join(near[:_IN_A_LINE])}" if near else "")
    uses = [use for use in _of(row, found["sentences"]) if use["place"] == place]
    yield from (quotation(use, found) for use in uses[:_SENTENCES_A_SIDE])


def quotation(use: Row, found: Row) -> Quotation:
    """Its source begins with the columns that the question is about."""
    asked = [found.get(name) for name in ("by", "covariate", "cluster_column")]
    cells = sorted((use["metadata"] or {}).items(), key=lambda it: column_name(it[0]) not in asked)
    facts = [f"{key} {shortened(str(it), 30)}" for key, it in cells]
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
    [summary] = stored.rows(f"{kind}_summary")
    rows = by_sure_size(stored.rows(words_view(kind, summary)))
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
        groups = stored.rows("timeline_groups", "rank", word=words)
        periods = stored.rows("timeline_periods", "place")
        shown = [row for row in rows if _of(row, quoted) or _of(row, groups)]
        return found | {"periods": periods, "points": [], "groups": groups, "shown": shown}
    sides = stored.rows("contrast_sides", "place", word=words)
    return found | {"groups": stored.rows("contrast_groups", "place"), "sides": sides}


OF_WINDOWS = (
    "A use of a word was described by the vectors of the words around it, from one skip-gram run "
    "({mikolov2013b}) of 100 dimensions and five epochs on up to 20 million words of the texts "
    f"(compare {{rodriguez2023}}). The window was {WINDOW} words on each side within the sentence, "
    "and a word that makes up a share p of the text and stands d places away weighed 0.001 / "
    f"(0.001 + p) over the root of d. Up to {MAX_USES_A_DOCUMENT} uses were read in each of up to "
    f"{MAX_DOCUMENTS:,} documents, and n uses in one document weighed n / (0.7 + 0.3 n) together."
)
OF_THE_TEST = (
    "Differences were tested by permuting whole documents or clusters, with the same permutations "
    f"for all words. The {FALSE_DISCOVERIES}, and are raised where words were seen to err together."
)


def _methods(asked: list[Row]) -> list[str]:
    of_contexts = [it for it in asked if not it.get("measure")]
    methods = {
        f"{OF_WINDOWS} The two words before it and the two after were also summed apart, with 0.03 "
        "for 0.001, and counted 0.7 as much.": any(not it["encoder"] for it in of_contexts),
        "With an encoder, a use of a word was described by the encoder's vector for it.": any(
            it["encoder"] for it in asked
        ),
        "A word's change says how far its typical contexts lie apart, from 0 for the same to about "
        "1 for unrelated ones.": of_contexts,
        "A word's log ratio is the binary logarithm of the ratio of its rates, where a side "
        "without it was given half a use.": len(of_contexts) < len(asked),
    }
    return [*(sentence for sentence, applies in methods.items() if applies), OF_THE_TEST]


CONTRAST = Section(
    title="The contrast {contrast}",
    further_methods=_methods,
    subject=lambda settings: {"contrast": settings["name"]},
    read=partial(_read, "contrast"),
    describe=describe_contrast,
    charts=["contrast", "contrast-word"],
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
