-- One row per run of an ensemble and word that every run has: how many neighbours the run shares
-- with all the others together. Leaving the run out takes twice that from the word's total.
create macro store.shared_by_run(of_ensemble, at_k) as table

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
)

select word_id, run_id, sum(other_lists) as shared
from lists
group by word_id, run_id
qualify count(*) over (partition by word_id) = (select count(*) from members)
