-- One row per paraphrase set, encoder and layer: how alike the words of one phrase are.
-- similarity: Mean cosine between a word and the mean of its phrase, in phrases of several words.
-- anisotropy: Mean cosine between words drawn from the phrases of different pairs.
-- adjusted_similarity: The similarity less the anisotropy.
select
    paraphrases, encoder, layer,
    avg(intra_similarity) as similarity,
    avg(random_word_cosine) as anisotropy,
    avg(intra_similarity) - avg(random_word_cosine) as adjusted_similarity
from store.phrase_layers
group by all
