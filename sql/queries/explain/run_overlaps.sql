-- One row per ordered pair of the runs of two ensembles: their mean overlap on the chosen words.
-- A run with itself has 0.
with members as (
    select run_id, ensemble_id = $other_id as is_other, run
    from store.runs
    where ensemble_id in ($ensemble_id, $other_id)
),

lists as (
    select run_id, word_id, neighbor_id
    from store.neighbors
    semi join members using (run_id)
    semi join chosen using (word_id)
    where rank <= $k
),

shared as (
    select a.run_id as a_id, b.run_id as b_id, count(*) as neighbors
    from lists as a
    join lists as b using (word_id, neighbor_id)
    where a.run_id != b.run_id
    group by all
)

select coalesce(neighbors, 0) / ($k * (select count(*) from chosen)) as overlap
from members as a
cross join members as b
left join shared on (a_id, b_id) = (a.run_id, b.run_id)
order by a.is_other, a.run, b.is_other, b.run
