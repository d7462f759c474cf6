"""Findings as the tables that are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Doubles, EncodedCorpus
from wordstab.compute.texts.columns import Metadata
from wordstab.compute.texts.design import Design
from wordstab.compute.texts.statistics import verdicts
from wordstab.compute.texts.statistics.examining import Finding
from wordstab.compute.texts.statistics.layout import combined
from wordstab.db import Row
from wordstab.db.analysis import Tables, from_rows, table
from wordstab.db.quotations import quotations
from wordstab.showing.significance import is_significant
from wordstab.values.places import documents_at

_WIDESPREAD = 1 / 3  # of the words


@dataclass(frozen=True, kw_only=True)
class Outcome:
    is_listed: bool  # the user named the words
    min_count: int
    encoder: str | None
    max_uses: int | None
    metadata: Metadata
    corpus: EncodedCorpus
    counts: Counts
    design: Design
    findings: Sequence[Finding]
    untested: Sequence[int]  # of the listed words
    warnings: Sequence[str]

    def tables(self) -> Tables:
        return {
            "change_designs": from_rows([self._design()]),
            "change_parts": self._parts(),
            "change_words": self._words(),
            "change_sides": self._sides(),
            "change_points": self._points(),
            "change_quotations": from_rows(list(self._quotations())),
        }

    @cached_property
    def p_and_q(self) -> tuple[Doubles, Doubles]:
        return verdicts.judge(np.array([each.z for each in self.findings]))

    @cached_property
    def _is_flagged(self) -> list[bool]:
        return list(map(is_significant, self.p_and_q[1]))

    def _design(self) -> Row:
        design, corpora = self.design, self.metadata.corpora
        scale = design.division.scale
        return {
            "corpus_id": corpora[0].corpus_id,
            "other_corpus_id": corpora[1].corpus_id if len(corpora) > 1 else None,
            "covariate": design.by,
            "question": design.layout.question,
            "within_columns": list(design.within),
            "cluster_column": design.cluster,
            "encoder": self.encoder,
            "is_dated": bool(scale and scale.is_dated),
            "is_listed": self.is_listed,
            "min_count": self.min_count,
            "documents": design.documents,
            "documents_left_out": self.corpus.document_count - design.documents,
            "clusters": design.clusters if design.cluster else None,
            "shuffles": len(self.findings[0].z) - 1,
            "design": design.sentence(" and ".join(corpus.name for corpus in corpora)),
            "warnings": [*design.warnings, *self.warnings],
            "caveats": list(self._caveats()),
        }

    def _caveats(self) -> Iterator[str]:
        division, tested = self.design.division, len(self.findings)
        yield "A word's contexts differ with topic and style as well as with meaning."
        if self.is_listed:
            yield f"The q-values allow for the listed words alone, of which {tested:,} were tested."
        elif sum(self._is_flagged) > _WIDESPREAD * tested:
            yield "The texts differ throughout, so go by the size of a change and not by its q."
        if self.encoder:
            yield (
                f"The contexts are {self.encoder}'s vectors for up to "
                f"{self.max_uses:,} uses of each word. A change is the mean cosine "
                "distance between the two sides' uses, which is above 0 even if nothing changed."
            )
        if division.question == "trend":
            yield (
                f"A trend is a steady rise or fall with {self.design.by}, and its change is from a "
                "standard deviation below the mean to one above. For groups, give --groups "
                "or --breaks."
            )
        elif division.question == "groups" and len(division.labels) > 2:
            yield "A word's change is between the group that stands furthest apart and the rest."
        elif division.question == "time":
            yield "A word's change is between the times before and after its clearest turn."

    def _parts(self) -> pa.Table:
        division, layout = self.design.division, self.design.layout
        kept, count = layout.is_compared, len(division.labels)
        parts = division.part_of[kept]
        _, firsts = np.unique(combined(parts, layout.clusters[kept]), return_index=True)
        sizes = self.metadata.tokens[kept]
        tokens = np.bincount(parts, sizes, count)
        times = np.bincount(parts, sizes * layout.values[layout.levels[kept]], count)
        return table(
            part=np.arange(count),
            label=list(division.labels),
            start=division.starts,
            middle=times / np.maximum(tokens, 1) if division.question == "time" else None,
            documents=np.bincount(parts, minlength=count),
            tokens=tokens.astype(np.int64),
            clusters=np.bincount(parts[firsts], minlength=count) if self.design.cluster else None,
        )

    def _words(self) -> pa.Table:
        findings, (p, q) = self.findings, self.p_and_q
        tested = table(
            word=[self.corpus.words[each.word] for each in findings],
            frequency=[sum(side.uses for side in each.sides) for each in findings],
            change=[each.size.change for each in findings],
            change_low=[each.size.low for each in findings],
            change_high=[each.size.high for each in findings],
            detectable_change=[each.detectable for each in findings],
            z=[each.z[0] for each in findings],
            p_value=p,
            q_value=q,
            apart=[each.apart for each in findings],
            **self._timings(),
        )
        words = pa.array([self.corpus.words[word] for word in self.untested], pa.string())
        untested = table(word=words, frequency=self.counts[list(self.untested)])
        return pa.concat_tables([tested, untested], promote_options="permissive")

    def _timings(self) -> Row:
        division = self.design.division
        timings = [each.timing for each in self.findings if each.timing]
        if not timings or not division.scale:
            return {}
        is_flagged = np.array(self._is_flagged)
        shapes = np.array([it.shape for it in timings], object)
        turns = division.firsts[[each.onset for each in timings]]
        # The change came after the last time that is surely before it, however long the gap.
        lows = np.array([division.scale.after(division.firsts[each.low - 1]) for each in timings])
        return {
            "shape": pa.array(shapes, pa.string(), mask=~is_flagged),
            "turn": turns,
            "onset": np.where(is_flagged & (shapes != "drift"), turns, np.nan),
            "onset_low": np.where(is_flagged, lows, np.nan),
            "onset_high": np.where(is_flagged, division.lasts[[it.high for it in timings]], np.nan),
        }

    def _spelled(self, lists: Sequence[Sequence[int]]) -> pa.Array:
        ids = pa.array(lists, pa.list_(pa.int32()))
        return pa.ListArray.from_arrays(ids.offsets, pa.array(self.corpus.words).take(ids.values))

    def _sides(self) -> pa.Table:
        sides = [(each.word, side) for each in self.findings for side in each.sides]
        return table(
            word=[self.corpus.words[word] for word, _ in sides],
            side=[side.number for _, side in sides],
            frequency=[side.uses for _, side in sides],
            context_words=self._spelled([side.context_words for _, side in sides]),
        )

    def _points(self) -> pa.Table | None:
        points = [(each.word, point) for each in self.findings for point in each.points]
        if not points:
            return None
        return table(
            word=[self.corpus.words[word] for word, _ in points],
            part=[point.period for _, point in points],
            uses=[point.uses for _, point in points],
            position=[point.position for _, point in points],
            margin=[point.margin for _, point in points],
            context_words=self._spelled([point.context_words for _, point in points]),
        )

    def _quotations(self) -> Iterator[Row]:
        """For the words that were flagged or listed: the others' sentences tell nothing."""
        told = [
            (place, {"word": self.corpus.words[each.word], "side": side.number, "place": rank})
            for each, is_flagged in zip(self.findings, self._is_flagged, strict=True)
            if is_flagged or self.is_listed
            for side in each.sides
            for rank, place in enumerate(side.telling_places, 1)
        ]
        first = 0
        for source in self.metadata.corpora:
            own = [
                (place - first, row) for place, row in told if 0 <= place - first < source.tokens
            ]
            first += source.tokens
            corpus, places = source.folder.load(), np.array([place for place, _ in own], np.int64)
            quoted = quotations(source.folder, corpus, places)
            documents = documents_at(corpus, places)
            for (_, row), (before, word, after), document in zip(
                own, quoted, documents, strict=True
            ):
                where = {"corpus_id": source.corpus_id, "document": int(document) + 1}
                yield row | where | {"text_before": before, "as_written": word, "text_after": after}
