-- One row per pair of ensembles, given as two parallel lists, and word that every run of both has.
create macro store.measure_pairs(first_ids, second_ids, at_k) as table

with wanted as (
    select unnest(first_ids) as a_id, unnest(second_ids) as b_id
),

members as (
    select ensemble_id, run_id, count(*) over (partition by ensemble_id) as n
    from store.runs
    join store.ensembles using (ensemble_id)
    where ensemble_id in (select a_id from wanted union select b_id from wanted)
        and at_k between 1 and depth
),

scored as materialized (
    select ensemble_id, word_id, n
    from store.run_words
    join members using (run_id)
    group by ensemble_id, word_id, n
    having count(*) = n
),

counts as materialized (
    select ensemble_id, word_id, neighbor_id, count(*) as lists
    from store.neighbors
    join members using (run_id)
    where rank <= at_k
    group by ensemble_id, word_id, neighbor_id
),

matches as (
    select a_id, b_id, a.word_id, sum(a.lists * b.lists) as matches
    from counts as a
    join counts as b using (word_id, neighbor_id)
    join wanted on a.ensemble_id = a_id and b.ensemble_id = b_id
    group by all
),

shared_words as (
    select a_id, b_id, a.word_id, a.n * b.n as run_pairs
    from wanted
    join scored as a on a_id = a.ensemble_id
    join scored as b on b_id = b.ensemble_id and a.word_id = b.word_id
)

select a_id, b_id, word_id, coalesce(matches, 0) / (at_k * run_pairs) as stability
from shared_words
left join matches using (a_id, b_id, word_id)
