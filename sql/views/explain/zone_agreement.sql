-- One row per ensemble that `analyze zones` has clustered, and pair of its runs.
-- run_a: Number of the first run.
-- run_b: Number of the second run.
-- rand: Rand index: the share of pairs of words that both runs put together, or both apart.
-- chance_rand: The Rand index that random clusters of the same sizes would have.
-- adjusted_rand: The Rand index rescaled so that chance is 0 and full agreement 1.
select
    subject as ensemble,
    k,
    run_a,
    run_b,
    1 - (in_a + in_b - 2 * in_both) / all_pairs as rand,
    1 - (in_a + in_b - 2 * in_a * in_b / all_pairs) / all_pairs as chance_rand,
    (rand - chance_rand) / nullif(1 - chance_rand, 0) as adjusted_rand
from store.zone_pairs
join store.explanations using (analysis_id)
