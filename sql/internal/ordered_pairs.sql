-- One row per k and ordered pair of measured ensembles, an ensemble with itself included.
select
    ensemble_id as a_id, other_ensemble_id as b_id, k, words, stability,
    own_stability as floor_a, other_stability as floor_b
from store.pairs
union all
select other_ensemble_id, ensemble_id, k, words, stability, other_stability, own_stability
from store.pairs
union all
select ensemble_id, ensemble_id, k, count(*), avg(stability), avg(stability), avg(stability)
from store.stabilities
group by ensemble_id, k
