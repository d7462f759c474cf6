-- One row per lexicon: a source of word features for the corpora of one language.
-- lexicon: Name of the lexicon.
-- language: ISO 639-3 code of its language.
-- format: tagged, conllu, tagmap, wordnet, exceptions, cmudict, stopwords or table.
-- words: Number of distinct words; of tags, in a tag map.
-- feature_names: The features that it gives.
with given as (
    select distinct lexicon_id, feature, case when feature = 'column' then detail end as name
    from store.lexicon_entries
),

named as (
    select distinct
        lexicon_id,
        case
            when feature in ('tag', 'tag_map') then 'pos'
            when feature in ('lemma', 'lemma_senses') then 'senses'
            when feature = 'stopword' then 'is_stopword'
            when feature = 'column' then lexicon || '.' || name
            else feature
        end as feature
    from given
    join store.lexicons using (lexicon_id)
)

select lexicon, language, format, words, string_agg(feature, ', ' order by feature) as feature_names
from store.lexicons
join named using (lexicon_id)
group by all
