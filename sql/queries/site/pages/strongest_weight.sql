-- The feature that weighs most in a model of words or of pairs
select feature, standardized_weight, 1.96 * std_error * std_dev as margin
from feature_weights
where analysis = :analysis and subject = :subject and feature_group != 'interaction'
    and not is_tangled
order by abs(standardized_weight) desc
limit 1
