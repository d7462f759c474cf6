-- One row per thing that an analysis can read, and aspect of it. The digest changes with the content.
-- `made` changes too when the same content is removed and stored again, under other ids.
with lexicon_aspects as (
    select unnest(['pos', 'senses', 'syllables', 'concreteness', 'custom', 'stopwords']) as aspect
),

corpus_states as (
    select
        corpus_id,
        unnest(['content', 'tokens', 'language']) as aspect,
        unnest([folder, tokens_digest, coalesce(language, '')]) as digest
    from store.corpora
    union all
    select corpus_id, features.aspect, concat(own.digest, ' ', listed.digest)
    from store.corpora
    cross join lexicon_aspects as features
    left join store.digests as own
        on own.kind = 'corpus' and own.name = corpus and own.aspect = features.aspect
    left join store.digests as listed
        on listed.kind = 'language' and listed.name = language and listed.aspect = features.aspect
),

run_lists as (
    select
        ensemble_id,
        string_agg(run || vectors_file, ' ' order by run) as runs,
        max(run_id) as made
    from store.runs
    group by ensemble_id
),

-- An ensemble's content is its runs, and it has the other aspects of its corpus.
ensemble_states as (
    select
        ensemble_id,
        ensemble,
        aspect,
        case
            when aspect != 'content' then coalesce(digest, '')
            -- A deeper search changes the first neighbours only if it is approximate.
            when is_approximate then md5(concat(runs, ' ', depth, is_measured))
            else md5(runs)
        end as digest,
        made
    from store.ensembles
    join run_lists using (ensemble_id)
    cross join (from lexicon_aspects union all values ('content'), ('tokens'), ('language'))
    left join corpus_states using (corpus_id, aspect)
)

select 'corpus' as kind, corpus as name, aspect, digest, corpus_id as made
from corpus_states
join store.corpora using (corpus_id)
union all
select 'corpus', corpus, 'column ' || column_name, digest, corpus_id
from store.document_columns
join store.corpora using (corpus_id)
union all
select 'ensemble', ensemble, aspect, digest, made from ensemble_states
union all
select 'study', study, aspect, md5(string_agg(ensemble || digest, ' ' order by ensemble)), max(made)
from ensemble_states
join store.study_ensembles using (ensemble_id)
join store.studies using (study_id)
group by study, aspect
union all
select
    'study', study, 'compared',
    md5(coalesce(string_agg(ensemble || iso639_3 || digest, ' ' order by ensemble), '')), max(made)
from store.studies
left join store.language_ensembles using (study)
left join (from ensemble_states where aspect = 'content') using (ensemble_id)
group by study
union all
select 'lexicon', lexicon, 'content', string_agg(digest, ' ' order by language), 0
from store.lexicons
group by lexicon
union all
select 'benchmark', benchmark, 'content', digest, benchmark_id from store.benchmarks
union all
select 'paraphrases', paraphrases, 'content', digest, paraphrase_set_id from store.paraphrase_sets
union all
select kind, name, aspect, digest, 0 from store.digests where kind = 'wals'
