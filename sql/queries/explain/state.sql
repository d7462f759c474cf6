-- Text that changes with these ensembles' runs, their corpora, or their language's lexicons.
with members as (
    select ensemble_id, depth, folder, language
    from store.ensembles
    left join store.corpora using (corpus_id)
    where ensemble in (select unnest($names))
),

parts as (
    select concat_ws(' ', run_id, depth, folder, language) as part
    from store.runs
    join members using (ensemble_id)
    union all
    select lexicon_id::varchar from store.lexicons semi join members using (language)
)

select string_agg(part, ',' order by part) from parts
