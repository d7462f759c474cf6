"""Corpora taken together, and the one run on them whose vectors turn contexts into numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from wordstab.arrays import EncodedCorpus, Space
from wordstab.compute.texts.design import UntestableError
from wordstab.compute.training.sampling import draw_sentences, with_missed_words
from wordstab.compute.training.seeds import derive_seed
from wordstab.compute.training.text import training_text, word_counts
from wordstab.compute.training.trainers import trainer_for
from wordstab.compute.workers.pool import running
from wordstab.db import Database, results
from wordstab.db.analysis import Analysis, Tables, means, table
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.inputs import Input
from wordstab.db.records import Corpus
from wordstab.db.vector_files import as_lists, as_vectors
from wordstab.options.settings import Settings
from wordstab.showing.messages import log

# In a random order, or the last documents would weigh most. More epochs agreed less with human
# judgements: the vectors then learn the very sentences that they are to describe.
SETTINGS = Settings(vary="order", dim=100, window=5, min_count=5, epochs=5)
MOST_TOKENS = 20_000_000  # a larger corpus is trained on a sample of its sentences


def load_together(folders: Sequence[CorpusFolder]) -> EncodedCorpus:
    return reduce(joined, (folder.load() for folder in folders))


def joined(a: EncodedCorpus, b: EncodedCorpus) -> EncodedCorpus:
    """Both corpora as one, without parses: A's documents and then B's. A's words keep their ids."""
    ids = {word: number for number, word in enumerate(dict.fromkeys([*a.words, *b.words]))}
    new_ids = np.array([ids[word] for word in b.words], np.int32)
    return EncodedCorpus(
        list(ids),
        np.concatenate([a.tokens, new_ids[b.tokens]]),
        np.concatenate([a.sentence_starts, b.sentence_starts[1:] + len(a.tokens)]),
        np.concatenate([a.document_starts, b.document_starts[1:] + a.sentence_count]),
    )


def uses_for_a_vector(corpus: EncodedCorpus) -> float:
    return SETTINGS.min_count * max(len(corpus.tokens) / MOST_TOKENS, 1)


def train_once(
    corpus: EncodedCorpus, settings: Settings, seed: int, report: Callable[[float], None]
) -> Space:
    from wordstab.compute.training.running import train_space  # FAISS is slow to load

    sentences = draw_sentences(corpus, settings, seed, 1)
    is_word = word_counts(corpus) >= uses_for_a_vector(corpus)
    if len(corpus.tokens) > MOST_TOKENS:
        luck = np.random.default_rng(seed).random(len(sentences))
        sample = sentences[luck < MOST_TOKENS / len(corpus.tokens)]
        sentences = with_missed_words(corpus, sample, is_word, settings.min_count, seed)
    text = training_text(corpus, settings.min_count, sentences, is_word=is_word)
    if len(text.vocabulary) < 2:
        raise UntestableError("Too few words are common enough to train on; add text.")
    return train_space(text, settings, derive_seed(seed, "run"), report)


@dataclass(frozen=True)
class _RunTask:
    folders: Sequence[CorpusFolder]
    seed: int
    work: float = 1

    def __call__(self, report: Callable[[float], None]) -> Space:
        return train_once(load_together(self.folders), SETTINGS, self.seed, report)


@dataclass(frozen=True)
class PooledRun(Analysis):
    """It knows no label, so every contrast and timeline of these corpora can share it."""

    kind, version, named_by = "pooled", 1, ("corpora",)

    corpora: tuple[str, ...]
    trainer: int
    task: _RunTask = means()
    scheduler: str | None = means()

    @property
    def names(self) -> list[str]:
        return list(self.corpora)

    def inputs(self) -> list[Input]:
        return [Input("corpus", name, "tokens") for name in self.corpora]

    def describe(self) -> None:
        return None

    def compute(self, database: Database) -> Tables:
        log.info("Training vectors on %s, once for all questions.", " and ".join(self.corpora))
        with (
            database.files.scratch() as scratch,
            running("Training", [self.task], scratch, 1, self.scheduler, frees_gil=True) as done,
        ):
            ((_, space),) = done
        return {
            "pooled_vectors": table(
                word=space.words, place=np.arange(len(space.words)), vector=as_lists(space.vectors)
            )
        }


def pooled_space(database: Database, corpora: Sequence[Corpus], scheduler: str | None) -> Space:
    corpora = sorted(corpora, key=lambda each: (each.tokens_digest, each.name))
    seed = derive_seed(*(each.tokens_digest for each in corpora))
    run = PooledRun(
        tuple(each.name for each in corpora),
        trainer_for(SETTINGS).version,
        task=_RunTask([each.folder for each in corpora], seed),
        scheduler=scheduler,
    )
    with results.current(database, run) as (session, _):
        rows = session.table("change/pooled_vectors", analysis_id=results.result_id(session, run))
    return Space(rows["word"].to_pylist(), as_vectors(rows["vector"]))
