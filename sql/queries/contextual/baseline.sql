select length_group, pairs, mean_rating, spearman, spearman_std_dev
from paraphrase_correlations
where paraphrases = $paraphrases and encoder = $ensemble and encoder_kind = 'static'
order by list_position(['all', 'one word', 'short', 'medium', 'long'], length_group)
