-- One row per ensemble, k and scored word, with what its corpus says of the word.
select ensemble_id, k, word_id, stability, std_error, frequency, pos, pos_source
from store.stabilities
join store.ensembles using (ensemble_id)
left join store.tagged_words using (corpus_id, word_id)
