-- One row per ensemble, k and frequency band. Each band is twice as wide as the one before.
-- min_frequency: Lowest frequency of the band, a power of two.
-- max_frequency: Highest frequency of the band.
-- lower_quartile: The stability that a quarter of the words fall below.
-- upper_quartile: The stability that a quarter of the words exceed.
with banded as (
    select *, store.doubling_band(frequency) as min_frequency
    from store.scored_words
    where frequency is not null
)

select
    ensemble,
    k,
    min_frequency,
    2 * min_frequency - 1 as max_frequency,
    count(*) as words,
    avg(stability) as mean_stability,
    quantile_cont(stability, 0.25) as lower_quartile,
    median(stability) as median_stability,
    quantile_cont(stability, 0.75) as upper_quartile
from banded
join store.ensembles using (ensemble_id)
group by ensemble, k, min_frequency
