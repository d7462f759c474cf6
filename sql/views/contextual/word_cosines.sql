-- One row per paraphrase set, encoder and pair of words from the two phrases of an aligned pair.
-- It has every link, every unlinked pair of like words, and a sample of the unlinked unlike ones.
-- position_a: Place of the word in the first phrase, from 0.
-- position_b: Place of the word in the second phrase, from 0.
-- word_a: The word in the first phrase.
-- word_b: The word in the second phrase.
-- is_one_to_one: Whether neither word has another link; NULL for unaligned words.
select
    paraphrases, encoder, pair, position_a, position_b, word_a, word_b,
    case when is_aligned then 'aligned' else 'unaligned' end
        || case when is_same then ' same' else ' different' end as word_group,
    is_one_to_one,
    cosines[-2] as last_layer,
    cosines[-1] as concatenated,
    cosines[:-2] as by_layer
from store.encoded_words
join store.complete_encodings using (analysis_id)
