-- One row per ensemble, word similarity benchmark, k and pair of stability bands, each 0.2 wide.
-- min_stability_a: Lower edge of the more stable word's band.
-- min_stability_b: Lower edge of the less stable word's band.
select
    ensemble, benchmark, k,
    store.stability_band(stability_a) as min_stability_a,
    store.stability_band(stability_b) as min_stability_b,
    count(*) as word_pairs,
    avg(error) as mean_error,
    avg(rank_error) as mean_rank_error
from word_pair_errors
group by all
