-- One row per word that every run of two ensembles has, at any k up to their stored depths.
-- Computed when asked, for any two ensembles; either may have a single run.
-- stability: Mean overlap between a run of one and a run of the other, from 0 to 1.
-- floor_a: The word's stability within the first ensemble; NULL for a single run.
-- floor_b: The word's stability within the second ensemble; NULL for a single run.
create macro stability_between(first_name, second_name, at_k) as table

with ids as materialized (
    select
        store.checked_ensemble(first_name, at_k) as first_id,
        store.checked_ensemble(second_name, at_k) as second_id
)

select
    first_name as ensemble_a,
    second_name as ensemble_b,
    word,
    at_k as k,
    -- Within one ensemble, a run is never compared with itself.
    case when a_id = b_id then a.stability else across.stability end as stability,
    a.stability as floor_a,
    b.stability as floor_b
from store.measure_pairs([(select first_id from ids)], [(select second_id from ids)], at_k) as across
left join store.measure_stability((select first_id from ids), at_k) as a using (word_id)
left join store.measure_stability((select second_id from ids), at_k) as b using (word_id)
join store.words using (word_id)
