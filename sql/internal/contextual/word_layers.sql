-- One row per encoding, pair of words and layer, with what the breakdowns split by.
with stopword_languages as (
    select distinct language from store.lexicon_words where is_stopword
),

described as (
    select
        paraphrases, encoder, layers, cosines, word_a, is_same, is_one_to_one, ppdb_score,
        case when is_aligned then 'aligned' else 'unaligned' end
            || case when is_same then ' same' else ' different' end as word_group,
        abs(position_a - position_b) as distance,
        case when is_same then nullif(a.senses, 0) end as senses,
        case
            when not regexp_matches(word_a || word_b, '[\pL\pN]') then 'punctuation'
            when not (regexp_matches(word_a, '[\pL\pN]') and regexp_matches(word_b, '[\pL\pN]'))
                then 'mixed'
            when encodings.language not in (from stopword_languages) then 'words'
            when a.is_stopword and b.is_stopword then 'stopwords'
            when a.is_stopword or b.is_stopword then 'mixed'
            else 'content words'
        end as word_class
    from store.encoded_words
    join store.complete_encodings as encodings using (analysis_id)
    join store.paraphrase_pairs using (paraphrase_set_id, pair)
    left join store.lexicon_words as a on a.language = encodings.language and a.spelling = lower(word_a)
    left join store.lexicon_words as b on b.language = encodings.language and b.spelling = lower(word_b)
)

select
    * exclude (cosines, layers),
    nullif(generate_subscripts(cosines, 1) - 1, layers + 1)::integer as layer,
    unnest(cosines) as cosine
from described
