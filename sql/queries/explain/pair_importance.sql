select feature_group, r2_loss, r2_alone
from feature_importance
where analysis = 'pairs' and subject = $study
order by r2_loss desc, feature_group
