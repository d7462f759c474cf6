-- Measures the pairs of ensembles in two parallel lists.
insert into store.pairs (ensemble_id, other_ensemble_id, k)
select unnest($first_ids), unnest($second_ids), $k;

insert into store.pair_words
select pair_id, word_id, measured.stability
from store.measure_pairs($first_ids, $second_ids, $k) as measured
join store.pairs on (ensemble_id, other_ensemble_id, k) = (a_id, b_id, $k)
order by pair_id, word_id;

update store.pairs
set words = means.words, stability = means.stability, own_stability = means.a, other_stability = means.b
from (
    select
        pairs.pair_id,
        count(pair_words.word_id) as words,
        avg(pair_words.stability) as stability,
        avg(a.stability) as a,
        avg(b.stability) as b
    from store.pairs
    left join store.pair_words using (pair_id)
    left join store.stabilities as a
        on a.ensemble_id = pairs.ensemble_id and a.k = pairs.k and a.word_id = pair_words.word_id
    left join store.stabilities as b
        on b.ensemble_id = other_ensemble_id and b.k = pairs.k and b.word_id = pair_words.word_id
    where pairs.words is null
    group by pairs.pair_id
) as means
where pairs.pair_id = means.pair_id
