-- One row per run and word of its vocabulary.
-- norm: Length of the word's vector.
-- nearest_similarity: Cosine to the word's nearest neighbour.
select ensemble, run, word, norm, nearest_similarity
from store.run_words
join store.runs using (run_id)
join store.ensembles using (ensemble_id)
join store.words using (word_id)
