-- One row per ensemble that `analyze words` has explained, and word that it fitted.
-- predicted: The stability that the word's features predict, as a mean over the runs' models.
-- residual: Stability minus that: above zero, the word is more stable than its features suggest.
select subject as ensemble, k, word, stability, predicted, stability - predicted as residual
from store.word_fits
join store.explanations using (analysis_id)
join store.words using (word_id)
