"""Which words of an axis are shown, and in which order."""

from wordstab.db import Row


def most_telling(scores: list[Row], top: int) -> list[Row]:
    """The rows of the words at each end, or in a series of those that moved furthest each way."""
    if any(row["place"] > 1 for row in scores):
        return _moved_furthest(scores, top)
    return [row for row in scores if row["end_rank"] and row["end_rank"] <= top]


def _moved_furthest(scores: list[Row], top: int) -> list[Row]:
    """By the end of its interval that is nearer zero, so that no word is there for its noise."""
    changes, chosen = [row for row in scores if row["difference"]], set()
    for sign, near in ((1, "difference_low"), (-1, "difference_high")):
        moved = [row for row in changes if sign * row["difference"] > 0]
        moved.sort(key=lambda row: -sign * (row[near] or row["difference"]))
        chosen.update(list(dict.fromkeys(row["word"] for row in moved))[:top])
    return [row for row in scores if row["word"] in chosen]


def along_the_axis(scores: list[Row], value: str) -> list[Row]:
    """From the negative end: by the score, or by the last ensemble's difference."""
    order = {row["word"]: row.get("difference") or row[value] for row in scores}
    return sorted(scores, key=lambda row: (order[row["word"]], row["word"], row["place"]))
