select revision
from store.encodings
join store.paraphrase_sets using (paraphrase_set_id)
where paraphrases = $paraphrases and encoder = $encoder
