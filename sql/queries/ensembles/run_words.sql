select word_id, word, norm
from store.run_words
join store.words using (word_id)
where run_id = $run_id
order by word_id
