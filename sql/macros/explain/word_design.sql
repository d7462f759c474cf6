-- One row per run of an ensemble and scored word, at any k up to the stored depth: what
-- `analyze words` fits, before it chooses words and fills unknowns.
-- norm: Length of the word's vector in the run.
-- nearest_similarity: Cosine to the word's nearest neighbour in the run.
create macro word_design(ensemble_name, at_k) as table

select
    ensemble, run, words.word, at_k as k, stability,
    pos, senses, frequency, entropy, norm, nearest_similarity
from store.measure_stability(store.checked_ensemble(ensemble_name, at_k), at_k)
join store.words using (word_id)
join store.run_words using (word_id)
join store.runs using (run_id)
join store.ensembles using (ensemble_id)
left join store.known_words using (corpus_id, word_id)
where ensemble = ensemble_name
