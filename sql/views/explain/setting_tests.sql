-- One row per study that `analyze settings` has compared, and pair among its baseline and variants
-- that differs in one setting: a test of whether the two differ by more than their runs do.
-- variant_a: The first variant.
-- variant_b: The second variant, or the baseline.
-- difference: Mean overlap between a run of one and a run of the other, minus their floor.
-- t: The t statistic, with runs as the units. NULL unless both have two runs, or one has three.
-- p_value: Its one-sided p-value.
-- adjusted_p_value: That times the number of such pairs in the whole study (Bonferroni), so that it
--   is the same from any baseline.
select subject as study, k, variant_a, variant_b, words, difference, t, p_value, adjusted_p_value
from store.variant_tests
join store.explanations using (analysis_id)
