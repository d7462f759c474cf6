-- One row per ensemble and k.
-- words: Number of words that every run has.
-- mean_std_error: Mean of the words' standard errors; NULL under three runs.
-- std_error: Standard error of the mean stability, by leaving out one run at a time; NULL under
--   three runs.
with means as (
    select
        ensemble_id,
        k,
        count(*) as words,
        avg(stability) as mean_stability,
        median(stability) as median_stability,
        avg(std_error) as mean_std_error
    from store.stabilities
    group by ensemble_id, k
),

run_counts as (
    select ensemble_id, count(*) as runs from store.runs group by ensemble_id
)

select
    ensemble,
    k,
    words,
    mean_stability,
    median_stability,
    mean_std_error,
    std_error,
    store.as_share(mean_stability - store.t_quantile(runs - 1) * std_error) as stability_low,
    store.as_share(mean_stability + store.t_quantile(runs - 1) * std_error) as stability_high,
    caveat
from means
left join store.ensemble_scores using (ensemble_id, k)
join run_counts using (ensemble_id)
join store.ensembles using (ensemble_id)
left join store.ensemble_caveats using (ensemble_id)
