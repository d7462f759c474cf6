-- One row per ensemble that `analyze zones` has clustered, and word that it looked at.
-- neighbor_stability: Mean stability of the words that any run has among this word's k nearest.
select subject as ensemble, k, word, stability, neighbor_stability
from store.neighborhoods
join store.explanations using (analysis_id)
join store.words using (word_id)
