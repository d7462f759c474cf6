-- One row per fitted model and feature.
-- feature: Name of the design matrix's column.
-- weight: The fitted coefficient.
-- std_error: Standard error of the weight; NULL where the analysis gives none.
select model, feature, weight, std_error
from store.weights
join store.models using (model_id)
