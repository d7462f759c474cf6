-- One row per chosen word, with the mean stability of the chosen words among its neighbours.
with neighbor_union as (
    select distinct word_id, neighbor_id
    from store.neighbors
    semi join (from store.runs where ensemble_id = $ensemble_id) using (run_id)
    where rank <= $k
),

means as (
    select neighbor_union.word_id, avg(stability) as neighbor_stability
    from neighbor_union
    join chosen on neighbor_id = chosen.word_id
    group by all
)

select word_id, stability, neighbor_stability
from chosen
left join means using (word_id)
