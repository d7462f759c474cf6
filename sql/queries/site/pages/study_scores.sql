-- The scores of a study's ensembles
-- Beside each one's stability at 10 neighbours, or else at its smallest k.
select
    ensemble, setup,
    benchmark || iif(method in ('cosine', 'linear'), '', ', ' || method) as task, metric,
    mean_score, score_std_dev, coverage, k, mean_stability,
    mean_score = max(mean_score) over (partition by benchmark, method) as is_best
from quality_and_stability as scores
join study_ensembles using (ensemble)
join ensembles using (ensemble)
where study = :study
    and k is (select k from quality_and_stability where ensemble = scores.ensemble order by k != 10, k)
order by ensemble, task
