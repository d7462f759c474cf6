-- One row per corpus and word, with every feature. word_features gives it names.
with tag_counts as (
    -- "noun#run" and "verb#run" are one word with two parts of speech.
    select
        corpus_id,
        case when unit_pos is null then word else spelling end as tagged,
        pos,
        sum(occurrences) as uses
    from store.corpus_tags
    join store.spelled_words using (word_id)
    group by all
),

own_tags as (
    select corpus_id, tagged, list(pos order by uses desc, pos) as tags
    from tag_counts
    group by all
),

stopword_languages as (
    select distinct language from store.lexicon_words where is_stopword
)

select
    words.corpus_id,
    word_id,
    word,
    words.language,
    words.spelling,
    frequency,
    documents,
    frequency / tokens as normalized_frequency,
    first_sentence / sentences as first_position,
    entropy,
    words.pos,
    pos_source,
    case pos_source
        when 'corpus' then case when tags[1] = words.pos then tags[2] else tags[1] end
        when 'lexicon' then secondary_pos
    end as secondary_pos,
    case pos_source when 'corpus' then len(tags)::integer when 'lexicon' then pos_count end
        as pos_count,
    nullif(case
        when unit_pos in ('NOUN', 'PROPN') then noun_senses
        when unit_pos in ('VERB', 'AUX') then verb_senses
        when unit_pos = 'ADJ' then adjective_senses
        when unit_pos = 'ADV' then adverb_senses
        when unit_pos is not null then null
        -- A table's count of senses has no part of speech, and stands for the lemma too.
        when unit = 'lemma'
            then coalesce(noun_senses + verb_senses + adjective_senses + adverb_senses, senses)
        else senses
    end, 0) as senses,
    syllables,
    concreteness,
    case when words.language in (from stopword_languages) then coalesce(is_stopword, false) end
        as is_stopword
from store.tagged_words as words
join (select corpus_id, tokens, sentences from store.corpora) using (corpus_id)
join store.corpus_units using (corpus_id)
left join store.entropies using (corpus_id, word_id)
left join store.lexicon_words using (language, spelling)
left join own_tags
    on words.corpus_id = own_tags.corpus_id
    and tagged = case when unit_pos is null then word else words.spelling end
