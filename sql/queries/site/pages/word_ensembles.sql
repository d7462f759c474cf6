-- A word in every ensemble
-- Its frequency and stability wherever it has a vector, with the most frequent first.
select
    ensembles.ensemble, language_name, setup, features.frequency,
    scores.k, scores.stability, scores.std_error
from ensembles
join site_ensembles using (ensemble)
left join word_features as features
    on ensembles.corpus = features.corpus and features.word = :word
left join stabilities as scores
    on ensembles.ensemble = scores.ensemble and scores.word = :word and scores.k = :k
where exists (select 1 from neighbor_lists where ensemble = ensembles.ensemble and word = :word)
order by scores.stability is null, features.frequency desc, runs desc, ensembles.ensemble
