-- A study's languages, from the most stable
-- With the variance that the runs leave in each mean, where every ensemble has three.
with members as (
    select
        language as iso639_3, setup, corpus, ensemble, language_name, t_quantile,
        std_error / count(*) over (partition by setup, corpus) as error_in_corpus
    from study_ensembles
    join ensembles using (ensemble)
    join corpora using (corpus)
    join site_ensembles using (ensemble)
    where study = :study and t_quantile is not null
)

select
    rank, members.language_name, family, corpora, words, tokens_per_word, mean_stability,
    iif(
        count(error_in_corpus) = count(*),
        sum(error_in_corpus * error_in_corpus) / (corpora * corpora),
        null
    ) as variance,
    max(t_quantile) as t_quantile,
    best_stability, setup, min(iif(corpus = best_corpus, ensemble, null)) as ensemble
from language_stability
join members using (iso639_3, setup)
where study = :study and k = :k
group by iso639_3
order by rank, members.language_name
