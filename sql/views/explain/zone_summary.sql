-- One row per ensemble that `analyze zones` has clustered.
-- words: Number of words that the most stable were chosen from.
-- rand: Mean Rand index between two runs' clusterings.
-- chance_rand: The Rand index that random clusters of the same sizes would have.
-- adjusted_rand: Mean Rand index, rescaled so that chance is 0 and full agreement 1.
-- neighbor_correlation: Pearson's correlation between a word's stability and its neighbours'.
with agreement as (
    select
        ensemble,
        avg(rand) as rand,
        avg(chance_rand) as chance_rand,
        avg(adjusted_rand) as adjusted_rand
    from zone_agreement
    group by ensemble
),

neighborhoods as (
    select
        subject as ensemble,
        k,
        count(*) as words,
        store.correlation(stability, neighbor_stability) as neighbor_correlation
    from store.neighborhoods
    join store.explanations using (analysis_id)
    group by subject, k
)

select ensemble, k, words, rand, chance_rand, adjusted_rand, neighbor_correlation
from neighborhoods
join agreement using (ensemble)
