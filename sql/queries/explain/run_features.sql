select run, norm, nearest_similarity
from store.run_words
join store.runs using (run_id)
join chosen using (word_id)
where ensemble_id = $ensemble_id
order by run, word
