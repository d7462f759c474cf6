"""The safe design for a question that names none: what was sampled, and which time to hold."""

import re
from collections.abc import Sequence

import numpy as np

from wordstab.arrays import EncodedCorpus, Floats, Mask, Offsets, Vectors
from wordstab.compute.comparing.alignment import unit
from wordstab.compute.texts.columns import Column
from wordstab.compute.texts.division import Division
from wordstab.compute.texts.scales import round_steps
from wordstab.compute.texts.statistics.cells import squares, summed
from wordstab.compute.texts.statistics.layout import combined, first_of_each, variation

_OF_TIME = re.compile(r"(^|_)(year|yr|date|day|time|decade|jahr|datum|année|año|anno)($|_)")
_OF_A_LIFE = re.compile(r"birth|born|death|died")
_YEARS = 1000, 2100
_OVERLAP = 0.25  # of a typical group's documents, that lie in another group's time
_TIME_STEPS = 100

_MANY_VALUES = 8  # with fewer, a column is a sample only if each value has one label
_NEARLY_ALL = 0.98
_DOCUMENTS, _TOKENS, _WORDS = 20_000, 4_000_000, 500  # that profiles are made of
_SHUFFLES, _SURE_Z = 20, 3
_AS_GOOD = 0.9


def is_time(column: Column) -> bool:
    if column.doubt or not column.ordered or len(column.texts) < 2:
        return False
    scale, numbers = column.ordered
    are_years = (
        scale.is_whole and _YEARS[0] <= np.nanmin(numbers) <= np.nanmax(numbers) <= _YEARS[1]
    )
    return scale.is_dated or bool(are_years) or bool(_OF_TIME.search(column.name))


def time_column(columns: Sequence[Column]) -> Column | None:
    """The likeliest to say when a document was made."""
    times = [it for it in columns if is_time(it) and not _OF_A_LIFE.search(it.name)]
    return min(
        times, key=lambda it: (not _OF_TIME.search(it.name), (it.codes < 0).sum()), default=None
    )


def time_to_hold(by: Column, division: Division, columns: Sequence[Column]) -> Column | None:
    """The column of the documents' time, in fine steps, if the groups overlap in it."""
    if is_time(by) or division.question == "time" or not (time := time_column(columns)):
        return None
    scale, numbers = time.require_ordered("")
    known = np.isfinite(numbers) & (division.levels >= 0)
    parts, when = combined(division.part_of[known]), numbers[known]
    if len(np.unique(when)) < 2 or not parts.any():
        return None
    firsts, lasts = np.full((2, parts.max() + 1), [[np.inf], [-np.inf]])
    np.minimum.at(firsts, parts, when)
    np.maximum.at(lasts, parts, when)
    begun, ended = (
        np.searchsorted(np.sort(firsts), when, "right"),
        np.searchsorted(np.sort(lasts), when),
    )
    if np.mean(np.bincount(parts, begun - ended > 1) / np.bincount(parts)) < _OVERLAP:
        return None
    starts = np.unique(when)
    if len(starts) > _TIME_STEPS:
        starts = round_steps(scale, starts, _TIME_STEPS)[1]
    codes = np.where(known, np.searchsorted(starts, numbers, "right") - 1, -1)
    return Column(time.name, list(map(scale.label, starts)), codes)


def some_of(kept: Mask) -> Offsets:
    """Enough of these documents to judge a column by."""
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(kept))[:_DOCUMENTS])


def sampled_column(
    corpus: EncodedCorpus,
    by: Column,
    division: Division,
    unused: Sequence[Column],
    columns: Sequence[Column],
) -> Column | None:
    """The column whose documents resemble each other most, if any do so beyond chance."""
    documents = some_of(division.levels >= 0)
    restated = [by, *filter(is_time, columns)]
    candidates = [it for it in unused if _may_be_sample(it, division, restated, documents)]
    if not candidates:
        return None
    chosen, profiles = None, _profiles(corpus, documents)
    parts = combined(division.part_of[documents])
    while candidates:
        codes = [it.with_own_for_missing[documents] for it in candidates]
        if (best := _most_alike(profiles, parts, codes)) is None:
            break
        # Authors may in turn resemble those of their paper, which is then what was sampled.
        chosen, clusters = candidates[best], combined(codes[best])
        candidates = [
            column
            for column, own in zip(candidates, codes, strict=True)
            if distinct(combined(own, clusters)) == distinct(clusters) > distinct(own)
            and distinct(combined(own, division.levels[documents])) == distinct(own)
        ]
        profiles, firsts = _means(profiles, clusters), first_of_each(clusters)
        documents, parts = documents[firsts], combined(parts[firsts])
    return chosen


def _most_alike(profiles: Vectors, parts: Offsets, columns: Sequence[Offsets]) -> int | None:
    """The place of the codes that best sort the profiles, if they do so beyond chance."""
    profiles, random = profiles - _means(profiles, parts)[parts], np.random.default_rng(0)
    total = float(squares(profiles).sum())
    evidence = [_resemblance(profiles, total, codes) for codes in columns]
    # Of columns that say much the same, such as a name and an id, the first.
    best = next(at for at, each in enumerate(evidence) if each >= _AS_GOOD * max(evidence))
    codes, shuffled = columns[best], np.empty_like(parts)
    chance, in_order = [], codes[np.argsort(parts, kind="stable")]
    for _ in range(_SHUFFLES):
        shuffled[np.argsort(parts + random.random(len(parts)))] = in_order
        chance.append(_between(profiles, shuffled))
    true = _between(profiles, codes)
    return best if true > np.mean(chance) + _SURE_Z * np.std(chance) + 1e-3 else None


def _means(profiles: Vectors, codes: Offsets) -> Vectors:
    return summed(profiles, codes, (1 / np.bincount(codes))[codes].astype(np.float32))


def _may_be_sample(
    column: Column, division: Division, restated: Sequence[Column], documents: Offsets
) -> bool:
    codes, levels = column.with_own_for_missing[documents], division.levels[documents]
    values = distinct(codes)
    if values == len(codes) or (column.ordered and not column.ordered[0].is_whole):
        return False
    if any(column.restates(other, documents) for other in restated):
        return False
    if division.question == "groups" and distinct(combined(codes, levels)) == distinct(levels):
        return False  # it joins whole groups
    inside, overall = (
        variation(division.question, division.values, levels, each) for each in (codes, 0 * codes)
    )
    return values >= _MANY_VALUES or inside < (1 - _NEARLY_ALL) * overall


def distinct(codes: Offsets) -> int:
    return int(combined(codes).max(initial=-1)) + 1


def _profiles(corpus: EncodedCorpus, documents: Offsets) -> Vectors:
    """Each document's standardised use of the commonest words, as in stylometry."""
    bounds, most = corpus.document_bounds, _TOKENS // len(documents)
    texts = (corpus.tokens[bounds[each] : bounds[each + 1]] for each in documents)
    samples = [text[:: len(text) // most + 1] for text in texts]
    tokens, taken = np.concatenate(samples), np.array(list(map(len, samples)))
    owners = np.repeat(np.arange(len(documents)), taken)
    ranks = np.argsort(np.argsort(-np.bincount(tokens), kind="stable")).clip(max=_WORDS)[tokens]
    roots = np.zeros((len(documents), _WORDS + 1), np.float32)
    np.add.at(roots.ravel(), owners * (_WORDS + 1) + ranks, np.float32(1))
    roots /= taken.clip(1)[:, None]
    np.sqrt(roots, out=roots)
    roots -= roots.mean(axis=0)
    return unit(roots / (roots.std(axis=0) + 1e-9) + 1e-9)


def _between(profiles: Vectors, codes: Offsets) -> float:
    codes = combined(codes)
    sums: Floats = squares(summed(profiles, codes))
    return float((sums / np.bincount(codes)).sum())


def _resemblance(profiles: Vectors, total: float, codes: Offsets) -> float:
    """The logarithm of the likelihood ratio for each value having a profile of its own."""
    between = _between(profiles, codes)
    freedoms = np.array([distinct(codes) - 1, len(codes) - distinct(codes)])
    variances = np.maximum([between, total - between], 1e-9) / freedoms.clip(1)
    ratio = freedoms @ np.log(max(total, 1e-9) / freedoms.sum() / variances)
    return max(float(ratio), 0) if variances[0] > variances[1] else 0
