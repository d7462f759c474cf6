"""What `contrast` and `timeline` find of changes that were planted in real text.

python benchmarks/change_planted.py DATA [CASE...] [--draws 5] [--work FOLDER]
"""

from dataclasses import replace
from functools import partial

import numpy as np
from change_support import LEVEL, arguments, counts_of, deal, examine, run, text, trained_contexts
from scipy.stats import spearmanr

from wordstab.compute.texts.pooled import joined
from wordstab.compute.texts.statistics.layout import Layout
from wordstab.compute.training.seeds import derive_seed

PAIRS, SWAPPED, THINNED = 10, 20, 10


def two_groups(levels):
    return Layout.of("groups", np.arange(2.0), levels)


def flagged(found, words):
    return sum(bool(found[word][1] < LEVEL) for word in words if word in found)


def tally(found, counts, **planted):
    """How many of each kind of word were flagged, and how `change` ranks the first kind."""
    others = set(found).difference(*planted.values())
    changes = {word: finding.size.change for word, (finding, _) in found.items()}
    top = sorted(changes, key=changes.get, reverse=True)[:40]
    figures = {"tested": len(found), "others_flagged": flagged(found, others)}
    for kind, words in planted.items():
        figures[kind] = f"{flagged(found, words)} of {len(set(words) & set(found))}"
    tie = spearmanr([changes[word] for word in others], counts[list(others)]).statistic
    in_top = len(set(top) & set(next(iter(planted.values()), ())))
    return figures | {"in_top_40": in_top, "tie_to_frequency": round(tie, 2)}


def plant(a, b, seed):
    """B with pairs of mid-frequency words swapped, and two uses in three of other words deleted."""
    random = np.random.default_rng(seed)
    counts = np.array([np.bincount(part.tokens, minlength=len(a.words)) for part in (a, b)])
    least = max(20, 80 * min(len(a.tokens), len(b.tokens)) / 1_000_000)
    middling = (counts.min(axis=0) >= least) & (counts.sum(axis=0) <= 400)
    swapped = random.choice(np.flatnonzero(middling), SWAPPED, replace=False)
    frequent = np.setdiff1d(np.flatnonzero(counts.min(axis=0) >= 75), swapped)
    thinned = random.choice(frequent, THINNED, replace=False)
    renamed = np.arange(len(a.words), dtype=np.int32)
    renamed[swapped] = swapped.reshape(-1, 2)[:, ::-1].ravel()
    kept = ~np.isin(b.tokens, thinned) | (random.random(len(b.tokens)) < 1 / 3)
    emptied = np.add.reduceat(kept, b.sentence_starts[:-1], dtype=int) == 0
    kept[b.sentence_starts[:-1][emptied]] = True
    starts = np.concatenate([[0], np.cumsum(kept)])[b.sentence_starts]
    planted = replace(b, tokens=renamed[b.tokens][kept], sentence_starts=starts)
    return planted, [a.words[i] for i in swapped], [a.words[i] for i in thinned]


def halves(source, name, split, is_planted):
    a, b = deal(source.corpus, 0.5, derive_seed(name, split))
    planted = {}
    if is_planted:
        b, *words = plant(a, b, derive_seed(name, "plant", split))
        ids = ([a.words.index(word) for word in each] for each in words)
        planted = dict(zip(("swapped", "thinned"), ids, strict=True))
    corpus = joined(a, b)
    layout = two_groups(np.repeat([0, 1], [a.document_count, b.document_count]))
    return tally(examine(corpus, trained_contexts(corpus), layout), counts_of(corpus), **planted)


def gained(source, draws, share):
    """On one side, 20 words keep their uses and get others' too, up to this share of them all."""
    results, sizes = [], []
    for random in np.random.default_rng(2).spawn(draws):
        levels = random.integers(2, size=source.corpus.document_count)
        tokens, is_late = np.array(source.corpus.tokens), source.of_tokens(levels) == 1
        late = np.bincount(tokens[is_late], minlength=len(source.corpus.words))
        gainers = random.choice(np.flatnonzero((late >= 80) & (late <= 200)), 20, replace=False)
        donors = random.choice(np.flatnonzero((late > 200) & (late <= 600)), 20, replace=False)
        for gainer, donor in zip(gainers, donors, strict=True):
            uses = np.flatnonzero((tokens == donor) & is_late)
            tokens[random.choice(uses, round(late[gainer] * share / (1 - share)), False)] = gainer
        corpus = source.with_tokens(tokens).corpus
        found = examine(corpus, trained_contexts(corpus), two_groups(levels))
        results.append(tally(found, counts_of(corpus), gainers=gainers, donors=donors))
        sizes += [found[word][0].size.change for word in gainers if word in found]
    return {"median_change": round(float(np.median(sizes)), 2), "draws": results}


def swap(tokens, pair, where):
    first, second = (where & (tokens == word) for word in pair)
    tokens[first], tokens[second] = pair[1], pair[0]


def onsets(source, draws, cluster=None, is_shuffled=False):
    """Pairs of words trade places in one year, or ever more often over all or half of the time."""
    breaks, drifts = [], {"whole": [], "half": []}
    for random in np.random.default_rng(3).spawn(draws):
        years = source.metadata["year"].astype(float)
        years = random.permutation(years) if is_shuffled else years
        values, levels = np.unique_inverse(years)
        layout = Layout.of("time", values, levels, clusters=cluster and source.codes(cluster))
        tokens, at = np.array(source.corpus.tokens), source.of_tokens(years)
        quarters = np.searchsorted(np.quantile(at, [0.25, 0.5, 0.75]), at)
        counts = [
            np.bincount(tokens[quarters == each], minlength=tokens.max() + 1) for each in range(4)
        ]
        steady = np.flatnonzero((np.min(counts, 0) >= 40) & (np.sum(counts, 0) <= 1500))
        pairs = random.choice(steady, (3, PAIRS, 2), replace=False)
        truths = np.quantile(at, random.uniform(0.2, 0.8, PAIRS), method="nearest")
        passed, luck = (at - values[0]) / np.ptp(values), random.random(len(at))
        for sudden, whole, half, year in zip(*pairs, truths, strict=True):
            swap(tokens, sudden, at >= year)
            swap(tokens, whole, luck < passed)
            swap(tokens, half, luck < 2 * passed - 0.5)
        corpus = source.with_tokens(tokens).corpus
        found = examine(corpus, trained_contexts(corpus), layout, steady)
        for word, year in zip(pairs[0].ravel(), truths.repeat(2), strict=True):
            when = found[word][0].timing
            onset, low, high = values[[when.onset, when.low, when.high]]
            breaks.append(
                (found[word][1] < LEVEL, when.shape, onset - year, low <= year <= high, high - low)
            )
        for kind, words in zip(drifts, pairs[1:], strict=True):
            drifts[kind] += [found[word][0].timing.shape for word in words.ravel()]
    is_flagged, shapes, errors, is_covered, widths = map(np.array, zip(*breaks, strict=True))
    return {
        "breaks": len(breaks),
        "flagged": int(is_flagged.sum()),
        "shapes": shares(shapes),
        "median_error": float(np.median(np.abs(errors))),
        "covered": round(float(is_covered.mean()), 3),
        "median_width": float(np.median(widths)),
    } | {f"drift_over_{kind}": shares(each) for kind, each in drifts.items()}


def shares(shapes):
    return {
        shape: round(float(np.mean(np.equal(shapes, shape))), 2) for shape in sorted(set(shapes))
    }


def intervals(source, draws):
    """Whether intervals from a quarter of the documents hold the change in the rest."""
    corpus, covered = source.corpus, []
    contexts = trained_contexts(corpus)
    levels = (source.codes("year") >= np.median(source.codes("year"))).astype(np.int64)
    for random in np.random.default_rng(4).spawn(draws):
        is_drawn = random.random(len(levels)) < 0.25
        part, rest = (
            examine(corpus, contexts, two_groups(np.where(each, levels, -1)))
            for each in (is_drawn, ~is_drawn)
        )
        for word in part.keys() & rest.keys():
            size, other = part[word][0].size, rest[word][0].size
            # The rest has a third of this part's variance, which widens the bounds.
            reach = np.sqrt(4 / 3) * np.array([size.low - size.change, size.high - size.change])
            covered.append(reach[0] <= max(other.change, 0) - size.change <= reach[1])
    return {"intervals": len(covered), "covered": round(float(np.mean(covered)), 3)}


def cases(options):
    def on(name, measure, *arguments, **settings):
        return lambda: measure(text(name, options.data, options.work), *arguments, **settings)

    for name in ("reviews", "encyclopedia"):
        for split in (1, 2, 3):
            yield f"planted {name} {split}", on(name, halves, name, split, True)
            yield f"untouched {name} {split}", on(name, halves, name, split, False)
        for share in (0.5, 0.25):
            yield f"gained {name} {share}", on(name, gained, 3, share)
    timed = partial(on, measure=onsets, draws=options.draws)
    yield "onsets sotu", timed("sotu")
    yield "onsets sotu, years shuffled", timed("sotu", is_shuffled=True)
    yield "onsets sotu, by president", timed("sotu", cluster="president")
    yield "onsets un, by country", timed("un years", cluster="country")
    yield "intervals", on("un years", intervals, 2)


if __name__ == "__main__":
    chosen = arguments(__doc__, draws=5)
    run(cases(chosen), chosen)
