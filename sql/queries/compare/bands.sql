-- One row for all words of an ensemble, then one per frequency band: a single one without a corpus.
with counted as (
    select word_id, store.doubling_band(frequency) as min_frequency
    from store.corpus_words
    where corpus_id = $corpus_id
),

bands as (
    select
        grouping(min_frequency) as is_all,
        min_frequency,
        count(*) as words,
        median(stability) as median_stability,
        avg((stability >= $min_stability)::integer) as reliable_share,
        sqrt(avg(std_error * std_error)) as std_error
    from store.measure_stability($ensemble_id, $k)
    left join counted using (word_id)
    group by rollup (min_frequency)
)

select
    * exclude (is_all),
    (
        select min(n)
        from range(3, $max_runs + 1) as counts (n)
        where std_error * sqrt(store.variance_with(n) / store.variance_with($runs)) <= $max_error
    ) as runs_needed
from bands
order by is_all desc, min_frequency nulls first
