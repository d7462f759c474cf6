-- One row per variant and chosen word: its overlap with the baseline, and within the baseline.
select ensemble as variant, word_id, pair_words.stability, chosen.stability as floor
from store.pairs
join store.ensembles
    on ensembles.ensemble_id = if(pairs.ensemble_id = $ensemble_id, other_ensemble_id, pairs.ensemble_id)
join store.pair_words using (pair_id)
join chosen using (word_id)
where k = $k
    and $ensemble_id in (pairs.ensemble_id, other_ensemble_id)
    and ensemble in (select unnest($names))
