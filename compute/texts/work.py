"""A share of the words, as a worker examines them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Counts, Mask, Offsets, Space
from wordstab.compute.texts.pooled import load_together
from wordstab.compute.texts.statistics.contexts import Contexts, GivenContexts, WindowContexts
from wordstab.compute.texts.statistics.examining import Examination, Finding, background
from wordstab.compute.texts.statistics.layout import Layout
from wordstab.compute.texts.statistics.sizes import Background
from wordstab.db.corpus_files import CorpusFolder


@dataclass(frozen=True)
class WordsTask:
    words: Sequence[int]
    all_words: int
    is_listed: bool
    folders: Sequence[CorpusFolder]
    vectors: Space | GivenContexts
    layout: Layout
    parts: Offsets
    counts: Counts
    is_content: Mask
    work: float = 1

    def __call__(self, report: Callable[[float], None]) -> list[Finding]:
        corpus = load_together(self.folders)
        contexts: Contexts
        if isinstance(self.vectors, Space):
            contexts = WindowContexts(corpus, self.counts, self.vectors)
            usual = background(corpus, contexts, self.layout, self.counts)
        else:
            contexts = self.vectors
            shape = self.layout.contrasts.shape[1], contexts.meaning.stop
            usual = Background(*np.zeros((2, *shape), np.float32))
        examination = Examination(
            corpus=corpus,
            contexts=contexts,
            layout=self.layout,
            parts=self.parts,
            counts=self.counts,
            is_content=self.is_content,
            background=usual,
            words=self.all_words,
            is_listed=self.is_listed,
        )
        found = []
        for done, finding in enumerate(examination.findings(self.words), 1):
            if finding:
                found.append(finding)
            report(done / len(self.words))
        return found
