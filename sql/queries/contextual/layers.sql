-- One row per layer of one encoding, with the headline of each view. 'all' is concatenated.
with measures as (
    select layer, length_group as measure, spearman as value
    from paraphrase_correlations
    where paraphrases = $paraphrases and encoder = $encoder and encoder_kind = 'contextual'
    union all
    select layer, 'above_random', above_random
    from paraphrase_separation
    where paraphrases = $paraphrases and encoder = $encoder and pair_group = 'paraphrases'
    union all
    select layer, word_group, mean_cosine
    from word_cosine_breakdowns
    where paraphrases = $paraphrases and encoder = $encoder and breakdown = 'all'
    union all
    select layer, 'intra', adjusted_similarity
    from intra_sentence_similarity
    where paraphrases = $paraphrases and encoder = $encoder
)

select
    coalesce(measures.layer::varchar, 'all') as layer,
    max(value) filter (measure = 'all') as spearman,
    max(value) filter (measure = 'short') as short,
    max(value) filter (measure = 'medium') as medium,
    max(value) filter (measure = 'long') as long,
    max(value) filter (measure = 'above_random') as above_random,
    max(value) filter (measure = 'aligned same') as aligned_same,
    max(value) filter (measure = 'aligned different') as aligned_different,
    max(value) filter (measure = 'unaligned same') as unaligned_same,
    max(value) filter (measure = 'unaligned different') as unaligned_different,
    max(value) filter (measure = 'intra') as intra_sentence
from measures
group by measures.layer
order by measures.layer nulls last
