-- One row per study, k and ordered pair of its ensembles in one language, an ensemble with itself
-- included.
-- words: Number of words that every run of both has.
-- mean_stability: Mean overlap between a run of one and a run of the other, over those words.
-- floor_a: Stability within the first ensemble, on those words; NULL for a single run.
-- floor_b: Stability within the second ensemble, on those words; NULL for a single run.
select
    study,
    a.ensemble as ensemble_a,
    b.ensemble as ensemble_b,
    k,
    words,
    stability as mean_stability,
    floor_a,
    floor_b,
    coalesce((floor_a + floor_b) / 2, floor_a, floor_b) as floor
from store.ordered_pairs
join store.ensembles as a on a_id = a.ensemble_id
join store.ensembles as b on b_id = b.ensemble_id
join store.study_ensembles as members_a on a_id = members_a.ensemble_id
join store.study_ensembles as members_b
    on b_id = members_b.ensemble_id and members_a.study_id = members_b.study_id
join store.studies on members_a.study_id = studies.study_id
