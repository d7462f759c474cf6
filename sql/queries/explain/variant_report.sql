select
    variant, setting, baseline_value, value, effects.words, mean_stability, stability_std_dev,
    floor, loss, adjusted_p_value
from setting_effects as effects
join setting_tests as tests using (study)
where study = $study and variant_a = variant and variant_b = baseline
order by setting, try_cast(value as double), value
