-- Paraphrases against random pairs
-- The last layer first.
select layer, pairs, mean_cosine, above_random
from paraphrase_separation
where paraphrases = :paraphrases and encoder = :encoder and pair_group = 'paraphrases'
    and layer is not null and above_random is not null
order by layer desc
