-- One row per ensemble that `analyze words` has explained, feature, and value of it: the stability
-- that the models predict there, with every other feature at its mean. Means over the runs.
-- feature: Name of the feature.
-- value: The value of a numeric feature.
-- level: The value of a category.
-- predicted: The predicted stability.
-- predicted_alone: The stability that this feature predicts by itself.
-- std_error: Standard error of one model's prediction.
select
    subject as ensemble, k, feature, value, level,
    avg(predicted) as predicted, avg(std_error) as std_error,
    avg(predicted_alone) as predicted_alone
from store.partial_effects
join store.models using (model_id)
join store.explanations using (analysis_id)
group by subject, k, feature, value, level
