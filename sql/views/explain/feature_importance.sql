-- One row per analysis of words or pairs and group of features, as means over its models.
-- analysis: words or pairs.
-- subject: The ensemble or study that was analysed.
-- feature_group: A feature with its interactions, or a set of related columns.
-- r2_loss: Adjusted R² that the model loses without the group.
-- r2_loss_std_dev: Its standard deviation over the runs; NULL for pairs.
-- r2_alone: Adjusted R² of a model that has only the group.
-- vif: Variance inflation factor among the main effects; the highest of a category's columns.
--   Over 10, the feature is hard to tell from the others. NULL for pairs.
-- effect_alone: Stability gained across the middle 95% of the words, by this feature alone. NULL
--   for a category, and for pairs.
-- effect: The same with the other features held equal. NULL too if is_tangled.
-- is_tangled: Whether the other features decide the sign of this one's weight: holding them equal
--   turns its effect round, or its vif is over 10.
with inflation as (
    select model, feature_group, max(vif) as vif
    from store.feature_scales
    join store.models using (model_id)
    group by all
),

importance as (
    select
        analysis,
        subject,
        k,
        feature_group,
        avg(r2_loss) filter (kind = 'without') as r2_loss,
        stddev_samp(r2_loss) filter (kind = 'without') as r2_loss_std_dev,
        avg(adjusted_r2) filter (kind = 'only') as r2_alone,
        avg(vif) as vif
    from model_ablations
    join inflation using (model, feature_group)
    group by analysis, subject, k, feature_group
),

effects as (
    select
        'words' as analysis,
        ensemble as subject,
        feature as feature_group,
        arg_max(predicted_alone, value) - arg_min(predicted_alone, value) as effect_alone,
        arg_max(predicted, value) - arg_min(predicted, value) as adjusted
    from partial_effects
    group by all
),

judged as (
    select
        *,
        analysis = 'words' and (coalesce(vif > 10, true) or coalesce(adjusted * effect_alone < 0, false))
            as is_tangled
    from importance
    left join effects using (analysis, subject, feature_group)
)

select
    analysis, subject, k, feature_group, r2_loss, r2_loss_std_dev, r2_alone, vif, effect_alone,
    case when not is_tangled and effect_alone is not null then adjusted end as effect,
    is_tangled
from judged
