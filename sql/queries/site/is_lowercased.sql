-- Whether an ensemble's words are all in lower case.
select bool_and(word = lower(word))
from store.run_words
join store.runs using (run_id)
join store.ensembles using (ensemble_id)
join store.words using (word_id)
where ensemble = $ensemble
