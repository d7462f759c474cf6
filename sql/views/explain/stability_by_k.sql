-- One row per ensemble that `analyze k` has measured, and value of k.
-- against: The other ensemble, where overlap is between two and not within one.
-- mean_correlation: Mean of Pearson's correlations with the other values of k.
with means as (
    select subject as ensemble, k, count(*) as words, avg(stability) as mean_stability
    from store.k_stabilities
    join store.analyses using (analysis_id)
    group by subject, k
)

select ensemble, against, k, means.words, mean_stability, avg(pearson) as mean_correlation
from means
join k_correlations using (ensemble)
where k_a = k and k_b != k
group by all
