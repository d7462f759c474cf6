-- A study's languages, from the most stable
select
    rank, language_name, family, corpora, words, tokens_per_word, mean_stability, best_stability,
    min(ensemble) as ensemble
from language_stability
join ensembles on corpus = best_corpus
join study_ensembles using (study, ensemble)
where study = :study and k = :k
group by iso639_3
order by rank, language_name
