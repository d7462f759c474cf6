-- An ensemble's most and least stable words among its most frequent, which a reader will know.
with frequent as (
    select word_id, stability
    from store.scored_words
    where ensemble_id = $ensemble_id and k = $k
    order by frequency desc nulls last, word_id
    limit 1000
)

select word, stability
from frequent
join store.words using (word_id)
order by stability desc, word
