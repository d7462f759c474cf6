-- One row per study, corpus that has a language, and k. Only the setup that the study has in the
-- most languages counts; ensembles of one corpus that differ in their seed alone are averaged.
-- words: Number of words that every run has.
-- tokens: Number of running words.
-- types: Number of distinct words.
-- std_error: Standard error of the mean stability, from the runs; NULL under three runs.
with members as (
    select *, (stability_high - stability_low) / 2 as margin
    from store.language_ensembles
    join store.ensembles using (ensemble_id)
    join ensemble_stability using (ensemble)
),

scores as (
    select
        study,
        iso639_3,
        corpus,
        k,
        avg(mean_stability) as mean_stability,
        round(avg(words))::bigint as words,
        geomean(tokens_per_word) as tokens_per_word,
        setup,
        store.error_of_mean(list(std_error)) as std_error,
        store.error_of_mean(list(margin)) as margin,
        min(caveat) as caveat
    from members
    group by all
)

select
    study, iso639_3, corpus, k, mean_stability, words, tokens, types, tokens_per_word, setup,
    std_error,
    store.as_share(mean_stability - margin) as stability_low,
    store.as_share(mean_stability + margin) as stability_high,
    caveat
from scores
join store.corpora using (corpus)
