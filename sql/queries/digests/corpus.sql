-- The parts of speech that a corpus brings itself: its tags, or the built-in guesses.
insert into store.digests
with parts as (
    select corpus_id, word_id, pos, 0 as occurrences from store.corpus_words where pos is not null
    union all
    select corpus_id, word_id, pos, occurrences from store.corpus_tags
)

select 'corpus', $name, 'pos', md5(string_agg(concat(word, pos, occurrences), ' ' order by word, pos, occurrences))
from parts
join store.words using (word_id)
semi join (from store.corpora where corpus = $name) using (corpus_id)
