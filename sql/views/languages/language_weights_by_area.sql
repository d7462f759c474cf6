-- One row per analysed study, predictor and WALS area. A column counts in each area that it covers.
-- predictor: typology, or both for the model that also has tokens per word.
-- features: Number of columns.
-- mean_magnitude: Mean absolute weight of those columns.
with covered as (
    select distinct study, feature, area from store.fitted_columns
)

select
    study, predictor, covered.area, count(*) as features, avg(abs(weight)) as mean_magnitude,
    passes_test
from language_weights
join covered using (study, feature)
group by all
