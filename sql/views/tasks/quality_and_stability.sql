-- One row per ensemble, benchmark, method and k: how good the runs are, beside how stable.
-- k: How many nearest neighbours are compared; NULL for an ensemble of one run.
-- runs: Number of runs.
-- min_score: The worst run's score.
-- max_score: The best run's score.
-- majority_score: Accuracy of always guessing the commonest label.
-- items: Number of pairs, texts or tokens in the benchmark's test part.
-- token_coverage: Share of the test part's tokens that have a vector, punctuation aside.
-- is_outdone: Whether another ensemble of the same corpus and kind of variation is more stable, and
--   has its worst run above this one's best.
with quality as (
    select
        analysis_id,
        count(*) as runs,
        avg(score) as mean_score,
        stddev_samp(score) as score_std_dev,
        min(score) as min_score,
        max(score) as max_score
    from store.run_scores
    group by analysis_id
),

stability as (
    select ensemble_id, k, avg(stability) as mean_stability
    from store.stabilities
    semi join store.evaluations using (ensemble_id)
    group by ensemble_id, k
),

side_by_side as (
    select evaluations.*, quality.* exclude (analysis_id), k, mean_stability, settings ->> 'vary' as vary
    from store.named_evaluations as evaluations
    join quality using (analysis_id)
    join store.ensembles using (ensemble_id)
    left join stability using (ensemble_id)
)

select
    ensemble, benchmark, task, method, metric, runs, mean_score, score_std_dev, min_score, max_score,
    majority_score, items, coverage, token_coverage, k, mean_stability,
    exists (
        from side_by_side as other
        where other.benchmark_id = own.benchmark_id
            and other.method = own.method
            and other.k = own.k
            and other.corpus_id = own.corpus_id
            and other.vary = own.vary
            and other.mean_stability > own.mean_stability
            and other.min_score > own.max_score
    ) as is_outdone
from side_by_side as own
