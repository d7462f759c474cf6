"""What a reader must know before citing a figure."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from wordstab.arrays import block_size
from wordstab.compute.texts.axes.series import LIKE_SIZES, Series
from wordstab.db import Session
from wordstab.db.analysis import table
from wordstab.db.ensembles import training_caveats
from wordstab.db.records import Ensemble
from wordstab.showing.messages import named

LEFT_OUT = "words left out"
_FREQUENCY_FACTOR = 3


class Caveat(NamedTuple):
    caveat: str  # a few words, which stand in each row of the views
    sentence: str


def of_ensembles(ensembles: Sequence[Ensemble]) -> Iterator[Caveat]:
    """What follows from how their runs were made."""

    def names(chosen: Iterator[Ensemble]) -> str:
        return named([each.name for each in chosen])

    several = [each for each in ensembles if len(each.runs) > 1]
    if which := names(each for each in ensembles if len(each.runs) == 1):
        yield Caveat("one run", f"With one run of {which}, there is no interval and no test.")
    if which := names(each for each in several if each.vary in ("seed", "order")):
        yield Caveat(
            "seeds alone",
            f"The runs of {which} share one text, so intervals leave out the luck of which texts "
            "were collected. For claims about language, train with --vary bootstrap.",
        )
    if which := names(each for each in several if each.vary == "sample"):
        yield Caveat(
            "sampled sentences",
            f"The runs of {which} sample sentences, so intervals take those of one document to be "
            "independent.",
        )
    if which := names(each for each in several if not each.is_trained):
        yield Caveat(
            "imported runs",
            f"The runs of {which} were imported, so intervals allow only for what differed "
            "between their trainings.",
        )
    if which := names(filter(_is_in_blocks, several)):
        yield Caveat(
            "resampled in blocks",
            f"With too few documents, the text of {which} was resampled in blocks of sentences. "
            "Intervals are too narrow for claims beyond those documents.",
        )


def _is_in_blocks(ensemble: Ensemble) -> bool:
    corpus = ensemble.corpus if ensemble.vary == "bootstrap" else None
    return bool(corpus and block_size(corpus.documents, corpus.sentences))


def of_series(session: Session, series: Series) -> Iterator[Caveat]:
    yield from of_ensembles(series.ensembles)
    for is_trained, caveat in ((True, "undertrained"), (False, "doubtful runs")):
        chosen = [each for each in series.ensembles if each.is_trained == is_trained]
        if sentences := training_caveats(session, chosen):
            yield Caveat(caveat, " ".join(sentences))
    if series.is_compared:
        yield from _of_differences(series)


def _of_differences(series: Series) -> Iterator[Caveat]:
    if series.noise == "runs" and min(len(each.runs) for each in series.ensembles) > 1:
        yield Caveat(
            "models, not texts",
            "The differences are tested against the chance in training alone. They say that the "
            "models differ, as they would for two halves of one corpus, and not that the texts do.",
        )
    trained = [each for each in series.ensembles if each.is_trained]
    if matched := [side.ensemble.name for side in series.sides if side.matched]:
        smallest = min(each.corpus.tokens for each in trained if each.corpus)
        yield Caveat(
            "sizes matched",
            f"Cosines depend on the size of a corpus, so the differences use runs of "
            f"{named(matched)} on random parts of {smallest:,} tokens, the size of the smallest.",
        )
    elif len(trained) < len(series.sides):
        yield Caveat(
            "sizes unknown",
            "Cosines depend on the size of a corpus and on the settings. For imported vectors, "
            "the differences are not corrected for either.",
        )
    elif max(sizes := list(map(_tokens_a_run, trained))) > LIKE_SIZES * min(sizes):
        yield Caveat(
            "unequal sizes",
            f"One text is {max(sizes) / min(sizes):.2f} times as long as another. Cosines depend "
            "on that, and the differences are not corrected for it.",
        )
    settings = [{**each.recipe.settings, **each.recipe.changes} for each in trained]
    unlike = {key for each in settings for key in each if each[key] != settings[0].get(key)}
    if not series.has_one_text and (keys := sorted(unlike - {"seed", "vary", "vocabulary"})):
        yield Caveat(
            "unlike settings",
            f"The ensembles differ in {', '.join(keys)} as well as in text, and that alone "
            "changes cosines.",
        )


def _tokens_a_run(ensemble: Ensemble) -> float:
    if ensemble.corpus and ensemble.vary != "sample":
        return ensemble.corpus.tokens
    return fmean(run.facts.tokens or 1 for run in ensemble.runs)


def of_frequencies(session: Session, series: Series, words: Sequence[str]) -> Iterator[Caveat]:
    corpora = [each.corpus for each in series.ensembles if each.corpus]
    if len(corpora) < 2:
        return
    vocabulary = table(word=words, position=np.arange(len(words)))
    counts = [
        session.table("compare/frequencies", vocabulary=vocabulary, corpus_id=each.corpus_id)
        for each in corpora
    ]
    sizes = np.array([[each.tokens] for each in corpora])
    rates = np.array([each["frequency"].to_numpy() for each in counts]) / sizes
    shifted = np.flatnonzero(rates.max(axis=0) > _FREQUENCY_FACTOR * rates.min(axis=0)).tolist()
    if shifted:
        yield Caveat(
            "frequencies differ",
            f"Some words are over {_FREQUENCY_FACTOR} times as frequent in one corpus as in "
            f"another, and that alone changes cosines: {named([words[i] for i in shifted])}.",
        )
