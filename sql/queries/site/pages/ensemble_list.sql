-- The ensembles
-- Each with its mean stability at 10 neighbours, or else at its smallest k.
select
    ensembles.ensemble, ensembles.corpus, corpora.language, language_name, corpora.tokens,
    algorithm, vary, setup, min_count, runs, scores.k, scores.words, scores.mean_stability,
    ensembles.caveat
from ensembles
join site_ensembles using (ensemble)
left join corpora on ensembles.corpus = corpora.corpus
left join ensemble_stability as scores
    on ensembles.ensemble = scores.ensemble
    and scores.k = (
        select k from ensemble_stability where ensemble = ensembles.ensemble order by k != 10, k
    )
order by ensembles.ensemble
