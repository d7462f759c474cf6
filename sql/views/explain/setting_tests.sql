-- One row per study that `analyze settings` has compared, and pair among its baseline and variants:
-- a paired t-test, over words, of whether the two overlap equally with the baseline.
-- variant_a: The first variant.
-- variant_b: The second variant; or the baseline, whose overlap with itself is the floor.
-- difference: Mean overlap of the first with the baseline, minus that of the second.
-- t: The t statistic, with one degree of freedom fewer than there are words.
-- p_value: Its two-sided p-value.
-- adjusted_p_value: That, corrected for all of the study's tests by Holm's method.
select subject as study, k, variant_a, variant_b, words, difference, t, p_value, adjusted_p_value
from store.variant_tests
join store.explanations using (analysis_id)
