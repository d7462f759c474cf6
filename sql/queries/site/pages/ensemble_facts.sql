-- One ensemble
-- Its settings and corpus, with a row for each k that was measured, the usual one first.
select
    ensembles.*, corpora.language, language_name, corpora.tokens, corpora.documents, parent,
    coalesce(scores.k, min(depth, 10)) as k, scores.words, scores.mean_stability,
    scores.median_stability, scores.mean_std_error, scores.std_error, stability_low, stability_high
from ensembles
join site_ensembles using (ensemble)
left join corpora on ensembles.corpus = corpora.corpus
left join ensemble_stability as scores on ensembles.ensemble = scores.ensemble
where ensembles.ensemble = :ensemble
order by scores.k != 10, scores.k
