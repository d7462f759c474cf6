-- How many of an ensemble's runs have a word.
select count(*)
from store.run_words
join store.runs using (run_id)
join store.words using (word_id)
where ensemble_id = $ensemble_id and word = $word
