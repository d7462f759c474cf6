-- One row per frequency band of an ensemble, or a single row if it has no corpus. `pair_variance`
-- is how much the overlap varies among a word's pairs of runs, if `$with_pairs`.
with lists as (
    select run_id, word_id, neighbor_id
    from store.neighbors
    join store.runs using (run_id)
    where ensemble_id = $ensemble_id and rank <= $k and $with_pairs
),

pair_overlaps as (
    select word_id, count(*) / $k as overlap
    from lists as a
    join lists as b using (word_id, neighbor_id)
    where a.run_id < b.run_id
    group by word_id, a.run_id, b.run_id
),

-- A pair that shares nothing has no row, and adds nothing.
mean_squares as (
    select word_id, sum(overlap * overlap) / ($runs * ($runs - 1) / 2) as mean_square
    from pair_overlaps
    group by word_id
),

counted as (
    select word_id, frequency
    from store.corpus_words
    where corpus_id = $corpus_id
)

select
    store.doubling_band(frequency) as min_frequency,
    count(*) as words,
    median(stability) as median_stability,
    avg((stability >= $min_stability)::integer) as reliable_share,
    sqrt(avg(std_error * std_error)) as std_error,
    avg(coalesce(mean_square, 0) - stability * stability) as pair_variance
from store.measure_stability($ensemble_id, $k)
left join mean_squares using (word_id)
left join counted using (word_id)
group by all
order by min_frequency nulls first
