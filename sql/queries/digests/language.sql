-- What a language's lexicons say together, feature by feature.
insert into store.digests
with words as (from store.lexicon_words where language = $name),

facts as (
    select 'pos' as aspect, concat_ws(' ', spelling, pos, secondary_pos, pos_count) as fact
    from words
    where pos is not null
    union all
    select 'senses', concat_ws(' ', spelling, senses, noun_senses, verb_senses, adjective_senses)
    from words
    where senses is not null
    union all
    select 'syllables', spelling || syllables from words
    union all
    select 'concreteness', spelling || concreteness::float from words
    union all
    select 'stopwords', spelling from words where is_stopword
    union all
    select 'custom', concat_ws(' ', lexicon, detail, word, number, label)
    from store.lexicon_entries
    join store.lexicons using (lexicon_id)
    where language = $name and feature = 'column'
)

select 'language', $name, aspect, md5(string_agg(fact, ' ' order by fact)) from facts group by aspect
