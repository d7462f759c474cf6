select feature, weight, std_error, standardized_weight
from feature_weights
where analysis = 'pairs' and subject = $study
order by abs(standardized_weight) desc, feature
