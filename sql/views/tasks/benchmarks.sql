-- One row per benchmark.
-- language: ISO 639-3 code of the benchmark's language, if it was given.
-- train_items: Number of texts or sentences that a classifier or tagger learns from.
-- test_items: Number of pairs, texts or sentences that are scored.
-- labels: Number of classes or tags; NULL for similarity.
select
    benchmark,
    task,
    language,
    count(*) filter (not is_test) as train_items,
    count(*) filter (is_test) as test_items,
    nullif(count(distinct label) + len(list_distinct(flatten(list(coalesce(tags, []))))), 0) as labels
from store.benchmarks
join store.benchmark_items using (benchmark_id)
group by benchmark, task, language
