-- One row per paraphrase set and encoder that was run over it. Other views show complete ones alone.
-- revision: The model's commit on the hub, or a hash of its folder.
-- layers: Number of layers, without the embedding layer.
-- pairs: Number of pairs of phrases done so far.
-- is_complete: False after an interruption, until the command is repeated.
select paraphrases, encoder, revision, layers, count(*) as pairs, is_complete
from store.encodings
join store.paraphrase_sets using (paraphrase_set_id)
join store.encoded_pairs using (analysis_id)
group by all
