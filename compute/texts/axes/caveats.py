"""What a reader must know before citing a figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordstab.arrays import block_size
from wordstab.compute.texts.asking import Texts
from wordstab.compute.texts.axes.series import Series
from wordstab.db import Session
from wordstab.db.ensembles import training_caveats
from wordstab.db.leaving import without_metadata
from wordstab.db.records import Ensemble
from wordstab.showing.messages import log, named

LEFT_OUT, DESIGN = "words left out", "tested on documents"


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
        chosen = [each.name for each in series.ensembles if each.is_trained == is_trained]
        if sentences := training_caveats(session, *chosen):
            yield Caveat(caveat, " ".join(sentences))
    if series.is_compared and series.has_one_text:
        yield Caveat(
            "models, not texts",
            "The differences are tested against the chance in training alone, after the shift that "
            "all words share. They say that the models differ, and nothing of texts.",
        )
    elif series.is_compared and not series.corpora:
        yield Caveat(
            "not tested",
            "The differences leave out the shift that all words share. They have no test, which "
            "would need each ensemble's own corpus.",
        )


def of_design(texts: Texts) -> Iterator[Caveat]:
    design = texts.design
    owner = " and ".join(corpus.name for corpus in texts.metadata.corpora)
    yield Caveat(DESIGN, design.sentence(owner, "the places of words' contexts"))
    for choice in design.choices:
        log.info("%s", choice)
    for warning in design.warnings:
        log.warning("%s", warning)
        yield Caveat("limits of the design", without_metadata(warning))  # it is published as it is
