-- One row per study, column of its design matrix and WALS value that the column stands for.
-- feature: Name of the column.
-- languages: Number of the matrix's languages that have this value.
select study, feature, wals_feature, feature_name, value_number, value, area, count(*) as languages
from store.study_designs
join store.wals_values using (wals_code, wals_feature, value_number)
join store.wals_features using (wals_feature)
group by all
