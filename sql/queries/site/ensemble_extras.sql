-- Whether an ensemble's words are all in lower case, and the jackknife error of their mean stability.
-- That is not the mean of the words' errors, most of which cancel.
with members as (
    select ensemble_id, run_id
    from store.runs
    join store.ensembles using (ensemble_id)
    where ensemble = $ensemble
),

scored as (
    select word_id from store.stabilities semi join members using (ensemble_id) where k = $k
),

lists as (
    select run_id, count(*) over (partition by word_id, neighbor_id) - 1 as other_lists
    from store.neighbors
    semi join members using (run_id)
    semi join scored using (word_id)
    where rank <= $k
),

-- What each run shares with all the others together. Leaving it out takes twice that from the total.
shared_by_run as (
    select sum(other_lists) / (select count(*) from scored) as shared
    from lists
    group by run_id
),

spread as (
    select count(*) as n, var_pop(shared order by shared) as variance from shared_by_run
)

select
    (
        select bool_and(word = lower(word))
        from store.run_words
        semi join members using (run_id)
        join store.words using (word_id)
    ) as is_lowercased,
    case when n >= 3 then 2 * sqrt((n - 1) * variance) / ($k * (n - 1) * (n - 2)) end as std_error
from spread
