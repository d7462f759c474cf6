-- One row per study and ensemble in it whose corpus has a language.
with run_sizes as (
    select ensemble_id, avg(tokens) as run_tokens, avg(words) as run_words
    from store.runs
    group by ensemble_id
)

select
    study,
    language as iso639_3,
    corpus,
    ensemble_id,
    coalesce(run_tokens, tokens) / run_words as tokens_per_word
from store.studies
join store.study_ensembles using (study_id)
join store.ensembles using (ensemble_id)
join store.corpora using (corpus_id)
join run_sizes using (ensemble_id)
where language is not null
