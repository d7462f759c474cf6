-- One row per ensemble and k.
-- words: Number of words that every run has.
-- mean_std_error: Mean of the words' standard errors; NULL under three runs.
select
    ensemble,
    k,
    count(*) as words,
    avg(stability) as mean_stability,
    median(stability) as median_stability,
    avg(std_error) as mean_std_error
from store.stabilities
join store.ensembles using (ensemble_id)
group by ensemble, k
