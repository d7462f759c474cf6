-- The words that have a vector in some run on a corpus.
select distinct word
from store.run_words
join store.runs using (run_id)
join store.ensembles using (ensemble_id)
join store.words using (word_id)
where corpus_id = $corpus_id
