-- One row per corpus, ensemble and study.
with headline as (
    select ensemble, k, words, mean_stability
    from ensemble_stability
    qualify row_number() over (partition by ensemble order by k != 10, k) = 1
),

things as (
    select 'corpus' as kind, corpus as name, language, documents, tokens from corpora
    union all by name
    select 'ensemble' as kind, ensemble as name, corpus, algorithm, vary, runs, k, words, mean_stability
    from ensembles
    left join headline using (ensemble)
    union all by name
    select 'study' as kind, study as name, ensembles from studies
)

select * from things order by kind, name
