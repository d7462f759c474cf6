-- One row per thing that has a name.
with headline as (
    select ensemble, k, words, mean_stability
    from ensemble_stability
    qualify row_number() over (partition by ensemble order by k != 10, k) = 1
),

things as (
    select 1 as place, 'corpus' as kind, corpus as name, language, documents, tokens from corpora
    union all by name
    select 2 as place, 'ensemble' as kind, ensemble as name, corpus, algorithm, vary, runs, k, words, mean_stability
    from ensembles
    left join headline using (ensemble)
    union all by name
    select 3 as place, 'study' as kind, study as name, ensembles from studies
    union all by name
    select 4 as place, 'lexicon' as kind, lexicon as name, language, format, words from store.lexicons
    union all by name
    select 5 as place, 'benchmark' as kind, benchmark as name, language, task, test_items from benchmarks
    union all by name
    select 6 as place, 'paraphrases' as kind, paraphrases as name, language, count(*) as pairs
    from store.paraphrase_sets
    join store.paraphrase_pairs using (paraphrase_set_id)
    group by all
    union all by name
    select 7 as place, 'series' as kind, series as name, count(*) as checks from checks group by all
    union all by name
    select 8 as place, kind, name, description from store.named_analyses
)

select * exclude (place) from things order by place, kind, name, language
