-- One row per ensemble that `analyze words` has explained: its fit, as means over a model a run.
-- runs: Number of runs, and so of models.
-- r2: Share of the variance of stability that a model explains.
-- adjusted_r2: r2, corrected for the number of terms.
-- adjusted_r2_std_dev: Its standard deviation over the runs.
-- held_out_r2: The share explained on words that the model was not fitted on, in ten folds.
select
    subject as ensemble,
    k,
    count(*) as runs,
    max(observations) as words,
    avg(r2) as r2,
    avg(adjusted_r2) as adjusted_r2,
    stddev_samp(adjusted_r2) as adjusted_r2_std_dev,
    avg(held_out_r2) as held_out_r2
from store.models
join store.explanations using (analysis_id)
where analysis = 'words'
group by subject, k
