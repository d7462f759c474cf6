-- One row per ensemble, word similarity benchmark, k, and bands of a pair's frequency and stability.
-- min_frequency: Lower edge of the rarer word's band, a power of ten; NULL for imported vectors.
-- min_stability: Lower edge of the band, 0.2 wide, of the two words' mean stability.
select
    ensemble, benchmark, k,
    store.tenfold_band(frequency) as min_frequency,
    store.stability_band((stability_a + stability_b) / 2) as min_stability,
    count(*) as word_pairs,
    avg(error) as mean_error,
    avg(rank_error) as mean_rank_error
from word_pair_errors
group by all
