-- The encoders
-- Each with its best layer's correlation with the ratings, and the number of aligned pairs.
select
    encoder, paraphrases, encodings.pairs, layers, aligned_pairs,
    (
        select max(spearman) from paraphrase_correlations as scores
        where scores.paraphrases = encodings.paraphrases and scores.encoder = encodings.encoder
            and length_group = 'all' and layer is not null
    ) as best_spearman
from encodings
join paraphrase_sets using (paraphrases)
where is_complete
order by encoder, paraphrases
