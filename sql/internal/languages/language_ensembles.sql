-- One row per study and ensemble whose language it compares: those of the setup that it has measured
-- in the most languages, then on the most corpora, then first. Other settings would pass for an
-- effect of language.
with run_sizes as (
    select ensemble_id, avg(tokens) as run_tokens, avg(words) as run_words
    from store.runs
    group by ensemble_id
),

members as (
    select
        study,
        language as iso639_3,
        corpus,
        ensemble_id,
        setup,
        runs,
        coalesce(run_tokens, tokens) / run_words as tokens_per_word
    from store.studies
    join store.study_ensembles using (study_id)
    join store.ensembles using (ensemble_id)
    join store.setups using (ensemble_id)
    join store.corpora using (corpus_id)
    join run_sizes using (ensemble_id)
    where language is not null
),

coverage as (
    select
        study,
        setup,
        count(distinct iso639_3) filter (runs > 1) as languages,
        count(distinct corpus) filter (runs > 1) as corpora,
        min(ensemble_id) as first_id
    from members
    group by study, setup
),

widest as (
    select study, first(setup order by languages desc, corpora desc, first_id) as setup
    from coverage
    group by study
)

select * exclude (runs)
from members
semi join widest using (study, setup)
