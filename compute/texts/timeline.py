"""`timeline`: which words changed over time, when, and how."""

from dataclasses import dataclass

from wordstab.compute.texts import answer_sections
from wordstab.compute.texts.answers import Answer, answer
from wordstab.compute.texts.asking import MIN_COUNT, Values
from wordstab.compute.texts.question import MeasureName, Question
from wordstab.db import DatabasePath, Row
from wordstab.options.annotations import Count, Positive
from wordstab.options.arguments import MaxUses, MinCount, Names
from wordstab.values.word_lists import Words


@dataclass(frozen=True)
class TimelineResult(Answer):
    """A row of `timeline_summary`, with rows of `timelines` and of the related views."""

    describe = answer_sections.describe_timeline

    timeline: str
    is_dated: bool
    breaks: int
    drifts: int
    points: list[Row]
    periods: list[Row]
    per_column: str | None
    groups: list[Row]
    group_points: list[Row]


def timeline(
    corpus: str,
    *,
    by: str,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    where: str | None = None,
    per: str | None = None,
    measure: MeasureName = "context",
    name: str | None = None,
    words: Words | None = None,
    min_count: MinCount = MIN_COUNT,
    encoder: str | None = None,
    max_uses: MaxUses | None = None,
    device: str | None = None,
    show: Words | None = None,
    top: Count | None = None,
    replace: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> TimelineResult:
    """Find the words whose use changed over time, and when.

    `breaks` and `step` choose the periods in which a word's path is shown. They change neither the
    test nor the onset.

    Args:
        corpus: The name of a corpus.
        by: The metadata column of years, other numbers or dates.
        per: A column for whose groups to draw a path each, such as the region.
        measure: Whether to test a word's contexts or its frequency.
        name: A name to store the result under. By default, one is made from what was asked.
        words: Test only these words, phrases or wildcards such as immigr*.
        min_count: How many uses a word needs on each side to be tested.
        encoder: Read the `words` with this Hugging Face model, given by its name or its folder.
        max_uses: How many uses of each word the encoder reads. By default, 400.
        device: Where the encoder runs, such as "cpu" or "cuda".
        show: The words to give in full, with their paths and sentences.
        top: Keep only so many words. By default, all in the data and 20 in the table for people.

    Example:
        >>> found = wordstab.timeline("speeches", by="year", words=["energy", "security"])
        >>> onsets = found.to_pandas()[["word", "onset", "q_value"]]
    """
    asked = Timeline.of(locals())
    extras = {"periods": "timeline_periods", "points": "timeline_points"}
    extras |= {"groups": "timeline_groups", "group_points": "timeline_group_points"}
    return TimelineResult(**answer(asked, show, top, db, **extras))


class Timeline(Question):
    kind, version = "timeline", 4

    def describe(self) -> str:
        return f"The {self.measured} of words were followed through {self.corpus} by {self.by}."
