-- One row per corpus, word and column of a user's table that has the word.
with columns as (
    select
        language,
        word as listed,
        lexicon || '.' || detail as feature,
        avg(number) as number,
        min(label) as category
    from store.lexicon_entries
    join store.lexicons using (lexicon_id)
    where lexicon_entries.feature = 'column'
    group by language, word, lexicon, detail
),

corpus_spellings as (
    select corpus_id, language, word_id, word, spelling, unit_pos
    from store.corpus_words
    join store.corpora using (corpus_id)
    join store.spelled_words using (word_id)
),

-- A table may list "dog", or "noun#dog" itself, which then comes first.
matches as (
    select corpus_id, word_id, feature, number, category, 2 as preference
    from corpus_spellings as words
    join columns on words.language = columns.language and spelling = listed
    union all
    select corpus_id, word_id, feature, number, category, 1
    from corpus_spellings as words
    join columns on words.language = columns.language and lower(word) = listed
    where unit_pos is not null
)

select * exclude (preference)
from matches
qualify preference = min(preference) over (partition by corpus_id, word_id, feature)
