-- One row per analysis of words or pairs and column of its design, as means over its models.
-- analysis: words or pairs.
-- subject: The ensemble or study that was analysed.
-- feature: Name of the column: a feature, a category as in pos=NOUN, or a product as in a * b.
-- feature_group: The group that it is left out with, or interaction.
-- weight: Stability gained for each unit of the column.
-- std_error: Standard error of one model's weight; for pairs, a jackknife over groups of words.
-- standardized_weight: Stability gained for each standard deviation of the column.
-- mean: The column's mean. A model of words subtracts it from a numeric feature.
-- std_dev: The column's standard deviation.
-- is_tangled: Whether the other features decide the weight's sign, so that it is no finding.
select
    analysis,
    subject,
    k,
    feature,
    feature_group,
    avg(weight) as weight,
    avg(std_error) as std_error,
    avg(weight * std_dev) as standardized_weight,
    avg(mean) as mean,
    avg(std_dev) as std_dev,
    coalesce(bool_or(is_tangled), false) as is_tangled
from store.weights
join store.feature_scales using (model_id, feature)
join store.models using (model_id)
join store.explanations using (analysis_id)
left join feature_importance using (analysis, subject, k, feature_group)
group by analysis, subject, k, feature, feature_group
