-- One row per scored word of an ensemble, at any k up to its stored depth. Computed when asked.
-- std_error: Standard error of the stability. A 95% interval reaches 1.96 of them to each side.
--   NULL under three runs.
create macro stabilities_at(ensemble_name, at_k) as table

select ensemble_name as ensemble, word, at_k as k, stability, std_error
from store.measure_stability(store.checked_ensemble(ensemble_name, at_k), at_k)
join store.words using (word_id)
