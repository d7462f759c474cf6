-- One row per study that `analyze settings` has compared, and ensemble that differs from its
-- baseline in one setting, or in its corpus alone.
-- baseline: The ensemble that the others are compared with.
-- variant: The ensemble that differs from it.
-- setting: The setting that differs, or corpus.
-- baseline_value: Its value in the baseline.
-- value: Its value in the variant.
-- mean_stability: Mean overlap between a run of the baseline and a run of the variant.
-- stability_std_dev: Standard deviation of that overlap over the words.
-- loss: The floor minus the stability: what changing the setting costs beyond chance.
select
    study, k, baseline, variant, setting, baseline_value, value,
    count(*) as words,
    avg(stability) as mean_stability,
    stddev_samp(stability) as stability_std_dev,
    avg(floor) as floor,
    avg(floor - stability) as loss
from store.variant_scores
group by all
