-- One row per paraphrase set, encoder and pair. A phrase is the mean of its words.
-- rating: Human rating of the pair, on the set's own scale.
-- is_paraphrase: The set's own label, if it has one.
-- pieces_a: Number of word pieces in the first phrase.
-- pieces_b: Number of word pieces in the second phrase.
select
    paraphrases, encoder, pair, phrase_a, phrase_b, rating, ppdb_score, is_paraphrase,
    pieces_a, pieces_b,
    cosines[-2] as last_layer,
    cosines[-1] as concatenated,
    cosines[:-2] as by_layer
from store.encoded_pairs
join store.complete_encodings using (analysis_id)
join store.paraphrase_pairs using (paraphrase_set_id, pair)
