-- One row per analysed study, column of its design matrix and WALS value behind that column.
with value_names as (
    select distinct wals_feature, value_number, value from store.wals_values
)

select subject as study, feature, wals_feature, feature_name, value_number, value, area
from store.language_columns
join store.analyses using (analysis_id)
join store.wals_features using (wals_feature)
join value_names using (wals_feature, value_number)
