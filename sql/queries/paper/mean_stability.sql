-- An ensemble's mean stability, with its leave-one-run-out jackknife error. The words' own errors
-- cannot give that, since they are not independent.
with members as (
    select run_id from store.runs where ensemble_id = $ensemble_id
),

scored as (
    select word_id from store.stabilities where ensemble_id = $ensemble_id and k = $k
),

lists as (
    select run_id, count(*) over (partition by word_id, neighbor_id) - 1 as other_lists
    from store.neighbors
    semi join members using (run_id)
    semi join scored using (word_id)
    where rank <= $k
),

shared_by_run as (
    select sum(other_lists) as shared from lists group by run_id
),

totals as (
    select
        (select count(*) from scored) as words,
        count(*) as n,
        sum(shared) as total,
        sum(shared * shared) as squares
    from shared_by_run
)

select
    words,
    total / (words * $k * n * (n - 1)) as stability,
    case when n >= 3 then
        2 * sqrt((n - 1) * (n * squares - total * total)) / (words * n * $k * (n - 1) * (n - 2))
    end as std_error
from totals
