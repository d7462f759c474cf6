-- One row per run, word and rank: the word's nearest neighbours by cosine. The search is exact
-- unless the run has a recall.
-- rank: Place among the word's neighbours, from 1. Equal cosines go by code point.
-- similarity: Cosine between the word and the neighbour.
select ensemble, run, words.word, rank, neighbor_words.word as neighbor, similarity
from store.neighbors
join store.runs using (run_id)
join store.ensembles using (ensemble_id)
join store.words using (word_id)
join store.words as neighbor_words on neighbors.neighbor_id = neighbor_words.word_id
