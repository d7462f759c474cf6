-- One row per finished encoding, with its set's name.
select analysis_id, paraphrase_set_id, paraphrases, language, encoder, layers
from store.encodings
join store.paraphrase_sets using (paraphrase_set_id)
where is_complete
