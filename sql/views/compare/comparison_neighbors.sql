-- One row per compared pair of ensembles, word, k and neighbour that was gained, lost or kept.
-- change: 'gained' or 'lost' if its support rises or falls by a half or more from A to B; else
--   'kept', for one that at least half the runs of each have.
-- support_a: Share of A's runs that have the neighbour among the k nearest shared words.
-- support_b: The same for B.
-- place: Its place among the word's rows, from 1, by its ranks in all the runs.
select
    a.ensemble as ensemble_a,
    b.ensemble as ensemble_b,
    word,
    k,
    neighbor,
    change,
    support_a,
    support_b,
    place
from store.changed_neighbors
join store.words using (word_id)
join store.comparisons as pairs using (analysis_id)
join store.ensembles as a on pairs.ensemble_id = a.ensemble_id
join store.ensembles as b on pairs.other_ensemble_id = b.ensemble_id
