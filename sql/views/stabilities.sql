-- One row per ensemble, k and word that every run has.
-- std_error: Leave-one-run-out jackknife error of the stability; NULL under three runs.
select ensemble, word, k, stability, std_error
from store.stabilities
join store.ensembles using (ensemble_id)
join store.words using (word_id)
