-- One row per chosen word: its overlap between the baseline and a variant, and the floor.
with own as (
    select word_id, avg(stability) as floor
    from store.stabilities
    where ensemble_id in ($ensemble_id, $other_id) and k = $k
    group by word_id
)

select $variant as variant, word_id, pair_words.stability, floor
from store.pairs
join store.pair_words using (pair_id)
join own using (word_id)
semi join chosen using (word_id)
where k = $k
    and ensemble_id = least($ensemble_id, $other_id)
    and other_ensemble_id = greatest($ensemble_id, $other_id)
order by word_id
