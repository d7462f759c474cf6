-- One row per corpus and word, with its part of speech from the best source that has one.
with tagged_corpora as (
    select distinct corpus_id from store.corpus_tags
),

lexicon_tags as (
    select language, spelling, pos as lexicon_pos
    from store.lexicon_words
    where pos is not null
),

candidates as (
    select
        * exclude (pos),
        coalesce(case when corpus_id in (from tagged_corpora) then pos end, unit_pos) as own_pos,
        pos as guessed_pos
    from store.corpus_words
    join (select corpus_id, language from store.corpora) using (corpus_id)
    join store.spelled_words using (word_id)
    left join lexicon_tags using (language, spelling)
)

select
    * exclude (own_pos, lexicon_pos, guessed_pos),
    coalesce(own_pos, lexicon_pos, guessed_pos) as pos,
    case
        when own_pos is not null then 'corpus'
        when lexicon_pos is not null then 'lexicon'
        when guessed_pos is not null then 'built-in'
    end as pos_source
from candidates
