-- One row per ensemble, treebank, tagger, k and word of the treebank.
-- word: The word; NULL for all words without a vector together.
-- k: How many nearest neighbours are compared; NULL where there is no stability.
-- train_tokens: Occurrences in the treebank's training part.
-- errors: Occurrences in the test part that were tagged wrongly, averaged over the runs.
-- tuned_cosine: Cosine of the word's vector before and after tuning, averaged over the runs. NULL
--   unless the method is tuned and the word is in the training part.
select
    ensemble, benchmark, method, word, k, stability, frequency,
    train_tokens, test_tokens, errors,
    errors / nullif(test_tokens, 0) as error_rate,
    tuned_cosine
from store.tagging_words
join store.named_evaluations using (analysis_id)
left join store.words using (word_id)
left join store.stabilities using (ensemble_id, word_id)
left join store.corpus_words using (corpus_id, word_id)
