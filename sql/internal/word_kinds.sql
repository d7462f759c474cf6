-- One row per corpus and word, with what the corpus alone shows of whether it is a content word.
-- Function words are the commonest in any language: here 100, or a fiftieth of a small vocabulary.
with lettered as (
    select word_id, regexp_matches(word, '\pL') as has_letter from store.words
)

select
    corpus_id,
    word_id,
    pos,
    -- Where most words have no letters, they are ids, and as good as any.
    has_letter or avg(has_letter::integer) over corpus < 0.5 as is_wordy,
    row_number() over (corpus order by frequency desc, first_sentence, word_id)
        <= least(100, count(*) over corpus / 50) as is_common
from store.corpus_words
join lettered using (word_id)
window corpus as (partition by corpus_id)
