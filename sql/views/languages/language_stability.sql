-- One row per study, language and k, under the setup that the study has in the most languages.
-- rank: Place within the study, from 1 for the most stable language.
-- mean_stability: Mean over the language's corpora of their words' mean stability, from 0 to 1.
-- best_stability: Mean stability of its most stable corpus.
-- best_corpus: Name of that corpus.
-- corpora: Number of the study's corpora in the language.
-- words: Mean number of scored words in a corpus.
-- std_error: Standard error of the mean stability, from the runs on these corpora; NULL under three
--   runs. It leaves out how another translation would differ.
with scores as (
    select
        study,
        iso639_3,
        k,
        setup,
        avg(mean_stability) as mean_stability,
        max(mean_stability) as best_stability,
        first(corpus order by mean_stability desc, corpus) as best_corpus,
        count(*) as corpora,
        round(avg(words))::bigint as words,
        geomean(tokens_per_word) as tokens_per_word,
        store.error_of_mean(list(std_error)) as std_error,
        store.error_of_mean(list((stability_high - stability_low) / 2)) as margin,
        min(caveat) as caveat
    from translation_stability
    group by all
)

select
    study,
    iso639_3,
    language_name,
    k,
    rank() over (partition by study, k order by mean_stability desc) as rank,
    mean_stability,
    best_stability,
    best_corpus,
    corpora,
    words,
    tokens_per_word,
    wals_code,
    family,
    latitude,
    longitude,
    setup,
    std_error,
    store.as_share(mean_stability - margin) as stability_low,
    store.as_share(mean_stability + margin) as stability_high,
    caveat
from scores
join store.wals_matches using (iso639_3)
