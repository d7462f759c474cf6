-- A corpus's count of each word of `vocabulary`, in that table's order.
with counted as (
    select word, frequency
    from store.corpus_words
    join store.words using (word_id)
    where corpus_id = $corpus_id
)

select coalesce(frequency, 0) as frequency
from vocabulary
left join counted using (word)
order by position
