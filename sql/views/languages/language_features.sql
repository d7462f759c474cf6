-- One row per study and language: the size of its texts, and its kin and place by WALS.
-- corpora: Number of the study's corpora in the language.
-- tokens: Mean number of running words in a corpus.
-- types: Mean number of distinct words in a corpus.
-- type_token_ratio: Mean over the corpora of types over tokens.
with texts as (
    select study, iso639_3, corpus, tokens, types, geomean(tokens_per_word) as tokens_per_word
    from store.language_ensembles
    join store.corpora using (corpus)
    group by all
),

sizes as (
    select
        study,
        iso639_3,
        count(*) as corpora,
        round(avg(tokens))::bigint as tokens,
        round(avg(types))::bigint as types,
        avg(types / tokens) as type_token_ratio,
        geomean(tokens_per_word) as tokens_per_word
    from texts
    group by all
)

select
    study, iso639_3, language_name, corpora, tokens, types, type_token_ratio, tokens_per_word,
    wals_code, wals_name, wals_features, family, genus, macroarea, latitude, longitude
from sizes
join store.wals_matches using (iso639_3)
