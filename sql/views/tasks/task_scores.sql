-- One row per run, benchmark and method. All runs of an ensemble are scored on the same items.
-- score: The run's Spearman correlation or accuracy; NULL under three covered pairs.
select ensemble, run, benchmark, task, method, metric, score, coverage
from store.run_scores
join store.named_evaluations using (analysis_id)
