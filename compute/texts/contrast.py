"""`contrast`: which words are used differently by groups of documents."""

from dataclasses import dataclass
from typing import Self

from wordstab.compute.texts import answer_sections
from wordstab.compute.texts.answers import Answer, answer
from wordstab.compute.texts.asking import MIN_COUNT, Values
from wordstab.compute.texts.question import MeasureName, Question
from wordstab.db import DatabasePath, Row
from wordstab.errors import InputError
from wordstab.options.annotations import Count, Positive
from wordstab.options.arguments import MaxUses, MinCount, Names
from wordstab.values.word_lists import Words


@dataclass(frozen=True)
class ContrastResult(Answer):
    """A row of `contrast_summary`, with rows of `contrasts` and of the related views."""

    describe = answer_sections.describe_contrast

    contrast: str
    other_corpus: str | None
    question: str
    sides: list[Row]
    groups: list[Row]


def contrast(
    corpus: str,
    other: str | None = None,
    *,
    by: str | None = None,
    groups: Values | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    where: str | None = None,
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
) -> ContrastResult:
    """Find the words that groups of documents use differently.

    Args:
        corpus: The name of a corpus.
        other: A second corpus, if the two corpora are the groups.
        by: The metadata column whose values are the groups. Numbers and dates are tested for a
            trend, unless `groups`, `breaks` or `step` divide them.
        measure: Whether to test a word's contexts or its frequency.
        name: A name to store the result under. By default, one is made from what was asked.
        words: Test only these words, phrases or wildcards such as immigr*.
        min_count: How many uses a word needs on each side to be tested.
        encoder: Read the `words` with this Hugging Face model, given by its name or its folder.
        max_uses: How many uses of each word the encoder reads. By default, 400.
        device: Where the encoder runs, such as "cpu" or "cuda".
        show: The words to give in full, with their sides and sentences.
        top: Keep only so many words. By default, all in the data and 20 in the table for people.

    Example:
        >>> found = wordstab.contrast("speeches", by="year", breaks=[1870], name="periods")
        >>> changed = found.to_pandas().query("q_value < 0.05")
    """
    asked = Contrast.of(locals())
    return ContrastResult(
        **answer(asked, show, top, db, groups="contrast_groups", sides="contrast_sides")
    )


class Contrast(Question):
    kind, version = "contrast", 4

    def checked(self) -> Self:
        if (self.by is None) == (self.other is None):
            raise InputError("Say what to compare: either --by COLUMN, or a second corpus.")
        if self.corpus == self.other:
            raise InputError(
                f"{self.corpus!r} is on both sides; name two corpora, or one with --by."
            )
        return super().checked()

    def describe(self) -> str:
        sides = f"{self.corpus} by {self.by}" if self.by else f"{self.corpus} and {self.other}"
        return f"The {self.measured} of words were contrasted in {sides}."
