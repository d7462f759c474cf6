-- One row per pair of runs that `wordstab spaces` measured, within one ensemble or between two.
-- run_a: Number of the run of the first ensemble.
-- run_b: Number of the run of the second ensemble.
-- words: Words that all the runs have, to which every measure is confined.
-- overlap: Mean share of a word's k nearest neighbours that the two runs have in common.
-- jaccard: Mean size of the intersection of a word's two neighbour sets over that of their union.
-- rank_biased_overlap: Mean overlap that weighs the first ranks most (extrapolated, p = 0.9).
-- procrustes_distance: Root mean square distance between a word's two unit vectors after the
--   best rotation, from 0 to the root of 2.
-- eigenspace_overlap: Share of the wider space's column span that the other one has, from 0 to 1.
-- cka: Linear centred kernel alignment of the unit vectors, from 0 to 1.
select
    a.ensemble as ensemble_a,
    b.ensemble as ensemble_b,
    pairs.* exclude (analysis_id, ensemble_id, other_ensemble_id)
from store.space_pairs as pairs
join store.ensembles as a on pairs.ensemble_id = a.ensemble_id
join store.ensembles as b on pairs.other_ensemble_id = b.ensemble_id
