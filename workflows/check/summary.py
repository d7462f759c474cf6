"""A check's result in sentences and tables, for a terminal and for a pull request."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from wordstab.db import Row

if TYPE_CHECKING:
    from wordstab.workflows.check.result import CheckResult

MAX_MEASURES_SHOWN = 30
_NEIGHBORS_SHOWN = 3
_METRICS = {"cosine": "", "dot": " by dot product", "l2": " by Euclidean distance"}

Quote = Callable[[str], str]  # for the user's own text
Table = list[dict[str, str]]


def headline(result: "CheckResult") -> str:
    failures = " and ".join(result.failures).replace("_", " ")
    return "Passed." if result.passed else f"Failed: {failures}."


def sentences(result: "CheckResult", quote: Quote = str) -> Iterator[str]:
    def against(name: str, least: float) -> str:
        return f"({'under' if name in result.failures else 'needs'} {least * 100:g}%)"

    def listed(words: Sequence[str], count: int) -> str:
        more = ", …" if count > len(words) else ""
        return f": {', '.join(map(quote, words))}{more}" if words else "."

    subjects = "queries" if result.queries else "words"
    if result.mean_overlap is None:
        yield "Overlap: too few shared words to measure."
    else:
        yield (
            f"Overlap: {result.mean_overlap:.2%} of the {result.k} nearest neighbours"
            f"{_METRICS[result.metric]} {against('overlap', result.min_overlap)}."
        )
        if result.error_rate and result.overlap_low != result.overlap_high:
            yield (
                f"That is from a sample. With {100 - 100 * result.error_rate:g}% confidence, all "
                f"{subjects} keep between {result.overlap_low:.2%} and {result.overlap_high:.2%}."
            )
        yield f"{result.scattered_words:,} of {result.measured_words:,} {subjects} keep none."
        if result.shared_words > 100 and not result.queries and result.first_words_overlap:
            yield f"The first 100 words keep {result.first_words_overlap:.0%}."
    if result.floor is not None:
        yield f"Two runs of {quote(result.a)} itself share {result.floor:.2%}."
    elif "overlap" in result.failures:
        yield "Retraining on the same data moves neighbours too; measure that to set --min-overlap."
    yield (
        f"Coverage: {result.coverage:.2%} of {result.words:,} words "
        f"{against('coverage', result.min_coverage)}; {result.new_words:,} new."
    )
    if result.queries:
        yield (
            f"Both sides have {result.query_coverage:.2%} of {result.queries:,} queries "
            f"{against('query_coverage', result.min_coverage)}."
        )
    if count := result.missing_words:
        share = result.dropped_share
        held = f", which held {share:.1%} of A's top {result.k}" if share else ""
        yield f"{count:,} missing{held}{listed(result.missing, count)}"
    if (count := result.new_words) and result.new_share is not None:
        taken = f"which take {result.new_share:.1%} of B's top {result.k}"
        if (most := result.max_new_share) is not None:
            taken += f" ({'over' if 'new_share' in result.failures else 'at most'} {most * 100:g}%)"
        yield f"{count:,} new, {taken}{listed(result.new, count)}"
    for finding in result.findings:
        examples = ", ".join(map(quote, finding["examples"]))
        yield finding["message"] + (f" For example: {examples}" if examples else "")


def tables(result: "CheckResult", quote: Quote = str) -> Iterator[Table]:
    if len(result.measures) > 1:
        yield _measures(result, quote)
    if moved := [row for row in result.worst if row["overlap"] < 1]:
        heading = f"worst {'queries' if result.queries else 'words'}"
        yield [
            {heading: quote(row["word"]), "overlap": f"{row['overlap']:7.0%}"}
            | {
                side: ", ".join(map(quote, row[side][:_NEIGHBORS_SHOWN]))
                for side in ("lost", "gained")
            }
            for row in moved
        ]


def markdown(result: "CheckResult") -> str:
    lines = [f"### wordstab check: {headline(result)}", ""]
    lines += [f"{_code(result.b)} against {_code(result.a)}", ""]
    lines += [f"- {sentence}" for sentence in sentences(result, _code)]
    for table in tables(result, lambda text: _code(text).replace("|", r"\|")):
        rows = [[*table[0]], ["---"] * len(table[0]), *([*row.values()] for row in table)]
        lines += ["", *(f"| {' | '.join(cell.strip() for cell in row)} |" for row in rows)]
    return "\n".join(lines) + "\n"


def _measures(result: "CheckResult", quote: Quote) -> Table:
    def urgency(place: int) -> tuple[bool, bool, float]:
        row = result.measures[place]
        margin = (row["mean_overlap"] or 0) - row["min_overlap"]
        return row["slice_by"] is not None, row["passed"] is not False, margin

    shown = sorted(sorted(range(len(result.measures)), key=urgency)[:MAX_MEASURES_SHOWN])
    table = [_measure(result.measures[place], result.is_sampled, quote) for place in shown]
    if more := len(result.measures) - len(shown):
        table.append(dict.fromkeys(table[0], "") | {"slice": f"and {more:,} better ones"})
    return table


def _measure(row: Row, is_sampled: bool, quote: Quote) -> dict[str, str]:
    name = "all" if row["slice_by"] is None else quote(f"{row['slice_by']}:{row['slice']}")
    if row["min_value"] is not None:
        name += f" ({row['min_value']:g} to {row['max_value']:g})"
    is_measured = row["mean_overlap"] is not None
    interval = f"{row['overlap_low']:.1%} to {row['overlap_high']:.1%}" if is_measured else ""
    return {
        "slice": name,
        "k": str(row["k"]),
        "size": f"{row['words']:,}",
        "overlap": f"{row['mean_overlap']:7.1%}" if is_measured else "",
        **({"interval": interval} if is_sampled else {}),
        "needs": f"{row['min_overlap'] * 100:4g}%",
        "coverage": f"{row['coverage']:8.1%}",
        "verdict": {True: "passed", False: "FAILED", None: "open"}[row["passed"]],
    }


def _code(text: str) -> str:
    """In a code span nothing is markup, a link or a mention."""
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:200])
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 or not text else f"`{text}`"
