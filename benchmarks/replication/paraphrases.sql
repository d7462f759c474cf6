-- The units are rated pairs.
select concat_ws(', ', paraphrases, encoder, layer, length_group) as figure,
    pairs as count, spearman as correlation
from paraphrase_correlations
order by figure;
