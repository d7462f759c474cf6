-- How does a word's company differ between ensembles?
-- Its stability in each, and the neighbours that more than half of the runs agree on.
select scores.ensemble, scores.word, scores.stability, (
    select group_concat(neighbor, ', ')
    from consensus_neighbors
    where ensemble = scores.ensemble and word = scores.word and k = scores.k and support > 0.5
) as agreed_neighbors, language_name, setup
from ensembles
join site_ensembles using (ensemble)
cross join stabilities as scores on ensembles.ensemble = scores.ensemble
where scores.word = :word and scores.k = :k
order by language_name, setup, scores.ensemble
