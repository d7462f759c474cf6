-- One row per ensemble that `analyze concreteness` has looked at, and noun that has a rating.
-- concreteness: The noun's rating.
-- rated_neighbors: Number of rated nouns that any run has among its k nearest.
-- neighbor_concreteness: Their mean rating, each counted once for every run that has it.
-- gap_correlation: Spearman's correlation, over those neighbours, between the gap in rating and
--   the standard deviation of the cosine over the runs; NULL under five neighbours.
-- gap_p_value: Its two-sided p-value.
select
    subject as ensemble, k, word, frequency, stability, concreteness,
    rated_neighbors, neighbor_concreteness, gap_correlation, gap_p_value
from store.noun_concreteness
join store.explanations using (analysis_id)
join store.words using (word_id)
