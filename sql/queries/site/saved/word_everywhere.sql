-- How does a word's company differ between ensembles?
-- Its stability in each, and the neighbours that more than half of the runs agree on. The ensemble
-- whose corpus has it most often comes first.
select ensembles.ensemble, :word as word, scores.stability, (
    select group_concat(neighbor, ', ')
    from consensus_neighbors
    where ensemble = scores.ensemble and word = scores.word and k = scores.k and support > 0.5
) as agreed_neighbors, frequency, language_name, setup
from ensembles
join site_ensembles using (ensemble)
left join word_features as features
    on ensembles.corpus = features.corpus and features.word = :word
left join stabilities as scores
    on ensembles.ensemble = scores.ensemble and scores.word = :word and scores.k = :k
where exists (select 1 from neighbor_lists where ensemble = ensembles.ensemble and word = :word)
order by scores.stability is null, frequency desc, runs desc, ensembles.ensemble
