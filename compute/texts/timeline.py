"""`timeline`: which words changed over time, when, and how."""

from dataclasses import dataclass

from wordstab.compute.texts.answers import Answer, answer
from wordstab.compute.texts.columns import Column, Metadata
from wordstab.compute.texts.division import Division, over_time
from wordstab.compute.texts.question import MIN_COUNT, Question, Values
from wordstab.db import DatabasePath, Row
from wordstab.options.arguments import Names
from wordstab.values.word_lists import Words


@dataclass(frozen=True)
class TimelineResult(Answer):
    """A row of `timeline_summary`, with rows of `timelines` and of the related views."""

    timeline: str
    is_dated: bool
    breaks: int
    drifts: int
    points: list[Row]
    periods: list[Row]


def timeline(
    corpus: str,
    *,
    by: str,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    name: str | None = None,
    words: Words | None = None,
    min_count: int = MIN_COUNT,
    encoder: str | None = None,
    max_uses: int | None = None,
    device: str | None = None,
    show: Words | None = None,
    top: int | None = None,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> TimelineResult:
    """Test every word for whether its use moved over time, date the change, and store the result.

    `breaks` and `step` choose the periods in which a word's path is shown. They change neither the
    test nor the onset.

    Args:
        corpus: The name of a corpus.
        by: The metadata column of years, other numbers or dates.
        breaks: The numbers or dates at which periods start.
        step: The length of a period, such as 10, or for dates "6m", "2w" or "10d".
        within: Columns to hold fixed, such as "genre", or "year:10" for decades.
        cluster: The column of what was really sampled, such as the speaker.
        name: A name to store the result under. By default, one is made from what was asked.
        words: Test only these words.
        min_count: How many uses a word needs on each side to be tested.
        encoder: Read the `words` with this Hugging Face model, given by its name or its folder.
        max_uses: How many uses of each word the encoder reads. By default, 400.
        device: Where the encoder runs, such as "cpu" or "cuda".
        show: The words whose paths and sentences are returned.
        top: Return only so many words.

    Example:
        >>> found = wordstab.timeline("speeches", by="year", words=["energy", "security"])
        >>> onsets = found.to_pandas()[["word", "onset", "q_value"]]
    """
    asked = Timeline.of(locals())
    extras = {"periods": "timeline_periods", "points": "timeline_points"}
    return TimelineResult(**answer(asked, show, top, db, **extras))


class Timeline(Question):
    kind, version = "timeline", 2

    def describe(self) -> str:
        return f"The contexts of words were followed through {self.corpus} by {self.by}."

    def divide(self, metadata: Metadata) -> tuple[Column, Division]:
        column = metadata.column(str(self.by), "--by")
        return column, over_time(column, metadata.tokens, self.breaks, self.step)
