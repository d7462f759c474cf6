-- One row per ensemble, k and part of speech.
-- lower_quartile: The stability that a quarter of the words fall below.
-- upper_quartile: The stability that a quarter of the words exceed.
select
    ensemble,
    k,
    pos,
    count(*) as words,
    avg(stability) as mean_stability,
    quantile_cont(stability, 0.25) as lower_quartile,
    median(stability) as median_stability,
    quantile_cont(stability, 0.75) as upper_quartile
from store.scored_words
join store.ensembles using (ensemble_id)
group by ensemble, k, pos
