"""How the advice on an ensemble is described."""

from wordstab.db import Row
from wordstab.db.ensemble_section import of_training
from wordstab.showing.blocks import Blocks
from wordstab.showing.columns import Column, count, grid, number, percent
from wordstab.showing.messages import counted


def describe(found: Row, asked: Row) -> Blocks:
    yield (
        f"{found['reliable_share']:.0%} of the words of {found['ensemble']} are reliable: two runs "
        f"share at least {found['min_stability'] * 100:g}% of their {found['k']} nearest "
        "neighbours."
    )
    if found["reliable_from"]:
        yield f"From {counted(found['reliable_from'], 'use')} up, most words are reliable."
    elif found["bands"][-1]["min_frequency"]:
        yield "No frequency is high enough to make most words reliable; look each word up."
    yield _about_runs(found)
    yield grid(
        "",
        found["bands"],
        *(Column("uses", _band), count("words"), percent("median stability", "median_stability")),
        *(percent("reliable", "reliable_share"), number("standard error", "std_error")),
        count("runs needed", "runs_needed"),
    )
    yield of_training(found)


def _band(row: Row) -> str:
    low = row["min_frequency"]
    return f"{low:,} to {2 * low - 1:,}" if low else "unknown"


def _about_runs(found: Row) -> str:
    runs, needed, limit = found["runs"], found["runs_needed"], found["max_error"]
    if found["std_error"] is None:
        return "A standard error needs three runs; add one, and ask again."
    now = f"With {runs} runs, a word's standard error is about {found['std_error']:.3f}"
    if needed is None:
        return f"{now}; no ensemble is large enough for {limit:g}."
    if needed <= runs:
        return f"{now}, which is within {limit:g}."
    return f"{now}; {needed} runs would bring it to {limit:g}."
