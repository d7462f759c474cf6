-- One row per rated noun and rated noun that any run has among its k nearest.
select
    noun.place,
    neighbor.place as neighbor_place,
    neighbor.concreteness as rating,
    -- Rounded, so that equal gaps tie.
    round(abs(noun.concreteness - neighbor.concreteness), 9) as gap,
    count(*) as runs
from store.neighbors
semi join (from store.runs where ensemble_id = $ensemble_id) using (run_id)
join nouns as noun using (word_id)
join nouns as neighbor on neighbor_id = neighbor.word_id
where rank <= $k
group by noun.place, neighbor.place, rating, gap
