-- One row per word that every run of an ensemble has: its stability and jackknife error.
create macro store.measure_stability(of_ensemble, at_k) as table

with members as (
    select run_id
    from store.runs
    join store.ensembles using (ensemble_id)
    where ensemble_id = of_ensemble and at_k between 1 and depth
),

lists as (
    select run_id, word_id, count(*) over (partition by word_id, neighbor_id) - 1 as other_lists
    from store.neighbors
    semi join members using (run_id)
    where rank <= at_k
),

-- What each run shares with all the others together. Leaving it out takes twice that from the total.
shared_by_run as (
    select word_id, sum(other_lists) as shared
    from lists
    group by word_id, run_id
),

-- Integer sums, so that the result does not depend on the order of addition.
totals as (
    select word_id, count(*) as n, sum(shared) as total, sum(shared * shared) as squares
    from shared_by_run
    group by word_id
)

select
    word_id,
    total / (at_k * n * (n - 1)) as stability,
    case when n >= 3 then
        2 * sqrt((n - 1) * (n * squares - total * total)) / (n * at_k * (n - 1) * (n - 2))
    end as std_error
from totals
where n >= 2 and n = (select count(*) from members)
