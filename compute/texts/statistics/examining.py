"""Everything that is found out about one word, and the verdicts on all words together."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wordstab.arrays import Counts, Doubles, EncodedCorpus, Floats, Mask, Offsets
from wordstab.compute.texts.statistics import verdicts
from wordstab.compute.texts.statistics.cells import Cells, Uses, gather
from wordstab.compute.texts.statistics.company import Company, telling_uses
from wordstab.compute.texts.statistics.contexts import Contexts, GivenContexts, damped
from wordstab.compute.texts.statistics.layout import Layout
from wordstab.compute.texts.statistics.shuffling import shuffle
from wordstab.compute.texts.statistics.sizes import Background, Size, size
from wordstab.compute.texts.statistics.timing import Timing, path, timing
from wordstab.showing.significance import LEVEL
from wordstab.values.places import documents_at, places_of

MAX_DOCUMENTS, MAX_USES_A_DOCUMENT = 10_000, 50  # that are read of one word
_BACKGROUND_USES = 60_000
_DESCRIBED_GROUPS = 8
_HOPELESS_Z = 1  # no word is flagged below it


@dataclass(frozen=True)
class Side:
    """A group, a half of a trend's range, or the time before (0) or after (1) a word's onset."""

    number: int
    uses: int
    context_words: Sequence[int] = ()
    telling_places: Sequence[int] = ()


@dataclass(frozen=True)
class Point:
    period: int
    uses: int
    position: float
    margin: float
    context_words: Sequence[int]


@dataclass(frozen=True)
class Finding:
    word: int
    z: Doubles  # of the true labels, and then of each shuffle
    size: Size
    detectable: float
    apart: int  # the side that `size` sets against the rest
    sides: list[Side]
    timing: Timing | None = None
    points: list[Point] = field(default_factory=list)


@dataclass(frozen=True)
class Examination:
    corpus: EncodedCorpus
    contexts: Contexts
    layout: Layout
    parts: Offsets  # for each level, the group, half or period under which it is shown
    counts: Counts
    is_content: Mask
    background: Background
    words: int  # that are tested together
    is_listed: bool  # the user named the words, and gets sentences for each

    def findings(self, words: Sequence[int]) -> Iterator[Finding | None]:
        """None for a word of which the design can say nothing."""
        for word, places in zip(words, places_of(self.corpus, words), strict=True):
            yield self._finding(word, places, self.contexts.among(places))

    @cached_property
    def _shares(self) -> Doubles:
        return np.asarray(self.is_content * self.counts / self.counts.sum())

    def _finding(self, word: int, everywhere: Offsets, places: Offsets) -> Finding | None:
        layout = self.layout
        # By its spelling, so that a word's shuffles depend on no other word and on no worker.
        random = np.random.default_rng(zlib.crc32(self.corpus.words[word].encode()))
        places, documents = chosen_uses(self.corpus, layout, places, random)
        if not len(places):
            return None
        uses, cells = gather(self.contexts, layout, places, documents)
        shuffled = shuffle(cells, layout, verdicts.shuffle_count(self.words), random)
        when = timing(cells, layout) if shuffled and layout.question == "time" else None
        if not shuffled or (layout.question == "time" and not when):
            return None
        contrast = when.onset - 1 if when else shuffled.clearest
        labels = layout.contrasts[cells.levels, contrast]
        own = self.background.taken_from(cells, labels, contrast, self.contexts.meaning)
        measured = size(own, labels, isinstance(self.contexts, GivenContexts))
        excess = verdicts.least_excess(shuffled.ratios, LEVEL / self.words)

        z = verdicts.standardised(shuffled.ratios)
        homes = documents_at(self.corpus, everywhere)
        counts = np.bincount(
            layout.levels[homes[layout.is_compared[homes]]], minlength=len(layout.values)
        )
        company = Company.of(self.corpus, uses, cells, self._shares)
        side_of = (np.arange(len(counts)) >= when.onset).astype(int) if when else self.parts
        apart = contrast if side_of.max() > 1 else 1
        is_told = self.is_listed or z[0] > _HOPELESS_Z
        return Finding(
            word=word,
            z=z,
            size=measured,
            detectable=measured.at_excess(excess * shuffled.freedom),
            apart=apart,
            sides=self._sides(company, uses if is_told else None, side_of, counts, apart),
            timing=when,
            points=self._points(company, labels, counts) if when else [],
        )

    def _sides(
        self, company: Company, uses: Uses | None, side_of: Offsets, counts: Counts, apart: int
    ) -> list[Side]:
        cells, totals = company.cells, np.bincount(side_of, counts).astype(int)
        largest = np.argsort(-totals, kind="stable")[: _DESCRIBED_GROUPS - 1]
        described = np.intersect1d([apart, *largest], side_of[cells.levels])
        members = side_of[cells.levels] == described[:, None]
        sides = {number: Side(number, total) for number, total in enumerate(totals.tolist())}
        for number, side, words in zip(
            described.tolist(), members, company.setting_apart(members), strict=True
        ):
            told = telling_uses(self.corpus, self.contexts, uses, cells, side) if uses else []
            sides[number] = Side(number, sides[number].uses, words, told)
        return [side for side in sides.values() if side.uses]

    def _points(self, company: Company, labels: Floats, counts: Counts) -> list[Point]:
        cells: Cells = company.cells
        totals, periods = np.bincount(self.parts, counts).astype(int), self.parts[cells.levels]
        positions, margins = path(cells, labels, periods, len(totals))
        typical = company.typical(periods == np.arange(len(totals))[:, None])
        return list(map(Point, range(len(totals)), totals.tolist(), positions, margins, typical))


def chosen_uses(
    corpus: EncodedCorpus, layout: Layout, places: Offsets, random: np.random.Generator
) -> tuple[Offsets, Offsets]:
    """The places to read and their documents. A very common word gives a sample."""
    documents = documents_at(corpus, places)
    kept = layout.is_compared[documents]
    places, documents = places[kept], documents[kept]
    if len(places) > MAX_USES_A_DOCUMENT:
        kept = _ranks_within(documents, random.random(len(places))) < MAX_USES_A_DOCUMENT
        places, documents = places[kept], documents[kept]
    if len(places) > MAX_DOCUMENTS:
        held = np.unique(documents)
        sample = fair_sample(layout.levels[held], MAX_DOCUMENTS, random.random(len(held)))
        kept = np.isin(documents, held[sample])
        places, documents = places[kept], documents[kept]
    return places, documents


def fair_sample(parts: Offsets, count: int, luck: Doubles) -> Offsets:
    """Up to `count` indices, as many from each part as from any other, as far as it has them."""
    return np.sort(np.argsort(_ranks_within(parts, luck) + luck)[:count])


def _ranks_within(parts: Offsets, luck: Doubles) -> Offsets:
    """Each entry's place in its part, by a `luck` from 0 to 1."""
    order = np.argsort(parts + luck / 2)
    ranks = np.empty(len(parts), np.int64)
    ranks[order] = np.arange(len(parts)) - np.searchsorted(parts[order], parts[order])
    return ranks


def background(
    corpus: EncodedCorpus, contexts: Contexts, layout: Layout, counts: Counts
) -> Background:
    """From a sample of all words' uses, in which the commonest words do not crowd out the rest."""
    random = np.random.default_rng(0)
    drawn = np.unique(random.integers(len(corpus.tokens), size=3 * _BACKGROUND_USES))
    drawn = drawn[random.random(len(drawn)) < damped(counts, 1e-3)[corpus.tokens[drawn]]]
    documents = documents_at(corpus, drawn)
    kept = layout.is_compared[documents]
    _, cells = gather(contexts, layout, drawn[kept], documents[kept])
    return Background.of(cells, layout.contrasts, contexts.meaning)


def testable_words(corpus: EncodedCorpus, layout: Layout, parts: Offsets, min_count: int) -> Mask:
    """The words with twice `min_count` uses, of which that many are outside their largest part.

    With two groups, that is `min_count` on each side. A timeline finds each word's sides itself.
    """
    part_of = np.where(layout.is_compared, parts[layout.levels], -1)
    bounds = corpus.sentence_starts[corpus.document_starts]
    of_token = np.repeat(part_of.astype(np.int16), np.diff(bounds))
    total, largest = np.zeros((2, len(corpus.words)), np.int64)
    for part in range(parts.max() + 1):
        counts = np.bincount(corpus.tokens[of_token == part], minlength=len(total))
        total, largest = total + counts, np.maximum(largest, counts)
    is_spread = layout.question == "time" or total - largest >= min_count
    return np.asarray((total >= 2 * min_count) & is_spread)
