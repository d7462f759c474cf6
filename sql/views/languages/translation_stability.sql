-- One row per study, corpus that has a language, and k. Only the setup that the study has in the
-- most languages counts; ensembles of one corpus that differ in their seed alone are averaged.
-- words: Number of words that every run has.
-- tokens: Number of running words.
-- types: Number of distinct words.
with means as (
    select ensemble_id, k, count(*) as words, avg(stability) as mean_stability
    from store.stabilities
    group by ensemble_id, k
)

select
    study,
    iso639_3,
    corpus,
    k,
    avg(mean_stability) as mean_stability,
    round(avg(words))::bigint as words,
    tokens,
    types,
    geomean(tokens_per_word) as tokens_per_word,
    setup
from store.language_ensembles
join means using (ensemble_id)
join store.corpora using (corpus)
group by all
