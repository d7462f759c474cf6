-- One row per analysed study, predictor and column of its design matrix.
-- predictor: typology, tokens per word, or both.
-- feature: Name of the column.
-- area: The WALS areas of the values that the column stands for.
-- wals_values: Those values.
-- weight: The fitted coefficient: the change in stability, on its scale of 0 to 1.
-- std_error: Standard deviation of the weight over the bootstrap samples.
-- weight_low: Lower end of the central 95% of the bootstrap weights; NULL unless passes_test.
-- weight_high: Upper end of that interval.
-- excludes_zero: Whether the interval lies on one side of 0. Not corrected for the many columns.
with described as (
    select
        study,
        feature,
        string_agg(distinct area, ', ' order by area) as area,
        string_agg(
            wals_feature || ' ' || feature_name || ': ' || value, '; '
            order by length(wals_feature), wals_feature, value_number
        ) as wals_values
    from store.fitted_columns
    group by all
),

fitted as (
    select subject as study, model, predictor, feature, weight, std_error, low, high
    from store.language_intervals
    join store.weights using (model_id, feature)
    join store.models using (model_id)
    join store.analyses using (analysis_id)
)

select
    study, model, predictor, feature, area, wals_values, weight, std_error,
    case when passes_test then low end as weight_low,
    case when passes_test then high end as weight_high,
    passes_test and (low > 0 or high < 0) as excludes_zero,
    passes_test
from fitted
join store.tested_models using (study, predictor)
left join described using (study, feature)
