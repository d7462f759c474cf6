-- One row per study, ensemble, benchmark, method and k, by the order that its text was trained in.
-- curriculum: Order of the sentences: given, or the shortest or the longest first.
-- batching: basic (each batch once) or cumulative (each with all before it).
-- batches: Number of batches.
-- epochs: Passes over each batch, or each cumulated set of batches.
-- passes: How many times an average sentence is trained on.
with schedules as (
    select
        ensemble,
        corpus,
        epochs,
        settings ->> 'curriculum' as curriculum,
        settings ->> 'batching' as batching,
        (settings ->> 'batches')::integer as batches
    from ensembles
)

select
    study, ensemble, corpus, curriculum, batching, batches, epochs,
    epochs * case when batching = 'cumulative' then (batches + 1) / 2 else 1 end as passes,
    benchmark, method, metric, mean_score, score_std_dev, k, mean_stability
from schedules
join study_ensembles using (ensemble)
join quality_and_stability using (ensemble)
where curriculum is not null
