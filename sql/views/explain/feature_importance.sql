-- One row per analysis of words or pairs and group of features, as means over its models.
-- analysis: words or pairs.
-- subject: The ensemble or study that was analysed.
-- feature_group: A feature with its interactions, or a set of related columns.
-- r2_loss: Adjusted R² that the model loses without the group.
-- r2_loss_std_dev: Its standard deviation over the runs; NULL for pairs.
-- r2_alone: Adjusted R² of a model that has only the group.
-- vif: Variance inflation factor among the main effects; the highest of a category's columns.
--   Over 10, the feature is hard to tell from the others. NULL for pairs.
with inflation as (
    select model, feature_group, max(vif) as vif
    from store.feature_scales
    join store.models using (model_id)
    group by all
)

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
