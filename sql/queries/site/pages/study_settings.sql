-- What each changed setting costs, beyond chance
-- The test, over runs, of each variant's overlap with the baseline against their floor.
select
    baseline, variant, setting, baseline_value, value, effects.k, effects.words, mean_stability,
    floor, loss, adjusted_p_value
from setting_effects as effects
left join setting_tests as tests
    on effects.study = tests.study and variant = variant_a and baseline = variant_b
where effects.study = :study
order by loss desc, mean_stability, variant
