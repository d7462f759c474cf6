-- The feature that the largest model of words can least spare
select ensemble, adjusted_r2, feature_group, r2_loss
from word_models
join feature_importance on analysis = 'words' and subject = ensemble
order by words desc, ensemble, r2_loss desc
limit 1
