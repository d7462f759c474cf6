-- A number's effect is the change in predicted stability across the middle 95% of the words.
with effects as (
    select
        feature,
        arg_max(predicted, value) - arg_min(predicted, value) as effect,
        arg_max(level, predicted) as most_stable,
        arg_min(level, predicted) as least_stable
    from partial_effects
    where ensemble = $ensemble
    group by feature
)

select feature, r2_loss, r2_alone, vif, effect, most_stable, least_stable
from feature_importance
join effects on feature_group = feature
where analysis = 'words' and subject = $ensemble
order by r2_loss desc, feature
