-- A study's languages, from the most stable
with members as (
    select setup, corpus as best_corpus, min(ensemble) as ensemble, language_name
    from study_ensembles
    join ensembles using (ensemble)
    join site_ensembles using (ensemble)
    where study = :study and runs > 1
    group by setup, corpus
)

select
    rank, members.language_name, family, corpora, words, tokens_per_word, mean_stability,
    stability_low, stability_high, best_stability, setup, ensemble, caveat
from language_stability
join members using (best_corpus, setup)
where study = :study and k = :k
order by rank, members.language_name
