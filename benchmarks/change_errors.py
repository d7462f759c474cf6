"""How often `contrast` and `timeline` flag a word when the labels are made up.

python benchmarks/change_errors.py DATA [CASE...] [--draws 40] [--work FOLDER]
"""

from functools import cache, partial

import numpy as np
from change_support import LEVEL, arguments, run, testable, text, trained_contexts

from wordstab.compute.texts.statistics import verdicts
from wordstab.compute.texts.statistics.cells import gather
from wordstab.compute.texts.statistics.examining import chosen_uses
from wordstab.compute.texts.statistics.layout import Layout
from wordstab.compute.texts.statistics.shuffling import shuffle
from wordstab.values.places import places_of


def groups(levels, **design):
    levels = np.asarray(levels, np.int64)
    return Layout.of("groups", np.arange(levels.max() + 1.0), levels, **design)


def ordered(question, numbers, **design):
    return Layout.of(question, *np.unique_inverse(np.asarray(numbers, float)), **design)


def dealt(text, random, shares):
    return groups(random.choice(len(shares), text.corpus.document_count, p=shares))


def following_a_stratum(text, random):
    """A group that follows the verdict of a review four times in five."""
    strata = text.codes("folder")
    return groups(strata ^ (random.random(len(strata)) < 0.2), strata=strata)


def party(text, random, count=None, share=0.5, is_clustered=True):
    presidents = text.codes("president")
    total = presidents.max() + 1
    chosen = random.permutation(total)[:count]
    sides = np.full(total, -1)
    sides[chosen] = np.arange(len(chosen)) < share * len(chosen)
    return groups(sides[presidents], clusters=presidents if is_clustered else None)


def party_of_its_era(text, random):
    """Each party has four presidents in five of every other era, and some serve in two eras."""
    presidents, eras = text.codes("president"), text.metadata["year"].astype(int) // 40
    first_eras = eras[np.unique(presidents, return_index=True)[1]]
    sides = first_eras % 2 ^ (random.random(len(first_eras)) < 0.2)
    return groups(sides[presidents], strata=eras, clusters=presidents)


def bloc_within_years(text, random):
    """Each country is of one bloc, and crosses the strata."""
    countries, years = text.codes("country"), text.codes("year")
    sides = random.random(countries.max() + 1) < 0.3
    return groups(sides[countries], strata=years, clusters=countries)


def turning_inside(text, random, cluster):
    """A coin puts each speaker's earlier speeches on one side, and the later on the other."""
    clusters, years = text.codes(cluster), text.codes("year")
    middles = np.bincount(clusters, years) / np.bincount(clusters)
    coins = random.integers(2, size=len(middles))
    return groups((years > middles[clusters]) ^ coins[clusters], clusters=clusters)


def leaning_inside(text, random, most):
    """Each country has a side's label at a rate of its own, which rises with the year it joined."""
    countries, years = text.codes("country"), text.codes("year")
    middles = np.bincount(countries, years) / np.bincount(countries)
    rates = most * (0.2 + 0.8 * np.argsort(np.argsort(middles)) / len(middles))
    return groups(random.random(len(countries)) < rates[countries], clusters=countries)


def shuffled_years(text, random, question):
    return ordered(question, random.permutation(text.metadata["year"]))


def shuffled_presidents(text, random, question):
    """The presidents serve in a random order, each with his speeches together."""
    presidents = text.codes("president")
    turns = random.permutation(presidents.max() + 1)[presidents]
    return ordered(question, np.argsort(np.argsort(turns, kind="stable")), clusters=presidents)


def years_shuffled_inside(text, random):
    """Each country keeps its years, so that the early ones still have few countries."""
    countries, years = text.codes("country"), text.metadata["year"].copy()
    years[np.argsort(countries, kind="stable")] = years[
        np.argsort(countries + random.random(len(years)))
    ]
    return ordered("time", years, clusters=countries)


def years_reversed_inside(text, random):
    """Each country's own history runs forwards or backwards, by a coin."""
    countries, years = text.codes("country"), text.codes("year")
    whole = np.bincount(countries)[countries] >= years.max() - 1
    backwards = random.integers(2, size=countries.max() + 1)[countries]
    levels = np.where(whole, np.where(backwards, years.max() - years, years), -1)
    return Layout.of("time", np.arange(years.max() + 1.0), levels, clusters=countries)


DESIGNS = {
    "two groups": ("encyclopedia", partial(dealt, shares=[0.5, 0.5])),
    "groups of 9 to 1": ("reviews", partial(dealt, shares=[0.9, 0.1])),
    "five unequal groups": ("encyclopedia", partial(dealt, shares=[0.4, 0.3, 0.15, 0.1, 0.05])),
    "strata": ("reviews", following_a_stratum),
    "trend": ("sotu", partial(shuffled_years, question="trend")),
    "party of presidents": ("sotu", party),
    "party of 6 presidents in 43": ("sotu", partial(party, share=6 / 43)),
    "party among 10 presidents": ("sotu", partial(party, count=10)),
    "party within eras": ("sotu", party_of_its_era),
    "bloc within years": ("un", bloc_within_years),
    "inside presidents": ("sotu", partial(turning_inside, cluster="president")),
    "inside countries": ("un", partial(leaning_inside, most=0.8)),
    "inside countries, rarely": ("un", partial(leaning_inside, most=0.2)),
    "timeline": ("sotu", partial(shuffled_years, question="time")),
    "timeline of presidents": ("sotu", partial(shuffled_presidents, question="time")),
    "timeline of countries, shuffled": ("un", years_shuffled_inside),
    "timeline of countries, reversed": ("un", years_reversed_inside),
    "without --cluster": ("sotu", partial(party, is_clustered=False)),
}


def p_and_q(corpus, contexts, layout, random):
    """The test alone, without what a finding adds to it."""
    _, words = testable(corpus, layout)
    shuffles, z = verdicts.shuffle_count(len(words)), []
    for places in places_of(corpus, words):
        _, cells = gather(contexts, layout, *chosen_uses(corpus, layout, places, random))
        if shuffled := shuffle(cells, layout, shuffles, random):
            z.append(verdicts.standardised(shuffled.ratios))
    return verdicts.judge(np.array(z))


def main():
    options = arguments(__doc__, draws=40)
    contexts = cache(lambda name: trained_contexts(text(name, options.data, options.work).corpus))

    def measure(name, draw):
        source, results = text(name, options.data, options.work), []
        for random in np.random.default_rng(1).spawn(options.draws):
            results.append(p_and_q(source.corpus, contexts(name), draw(source, random), random))
        p = np.concatenate([p for p, _ in results])
        return {
            "draws": len(results),
            "words": len(p) // len(results),
            "flagged": [count for _, q in results if (count := int((q < LEVEL).sum()))],
            **{f"p_under_{bar}": round(float(np.mean(p < bar)), 5) for bar in (0.05, 1e-3, 1e-4)},
        }

    run([(name, partial(measure, *design)) for name, design in DESIGNS.items()], options)


if __name__ == "__main__":
    main()
