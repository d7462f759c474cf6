-- One row per evaluation, with the names of its ensemble and benchmark.
select
    evaluations.*, ensemble, corpus_id, benchmark, task,
    case when method = 'cosine' then 'spearman' else 'accuracy' end as metric
from store.evaluations
join store.ensembles using (ensemble_id)
join store.benchmarks using (benchmark_id)
