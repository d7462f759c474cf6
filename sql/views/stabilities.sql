-- One row per ensemble, k and word that every run has.
-- std_error: Standard error of the stability. A 95% interval reaches 1.96 of them to each side.
--   NULL under three runs.
select ensemble, word, k, stability, std_error
from store.stabilities
join store.ensembles using (ensemble_id)
join store.words using (word_id)
