with levels as (
    select
        feature,
        arg_max(level, predicted) as most_stable,
        arg_min(level, predicted) as least_stable,
        arg_max(level, predicted_alone) as most_stable_alone,
        arg_min(level, predicted_alone) as least_stable_alone
    from partial_effects
    where ensemble = $ensemble
    group by feature
)

select feature, r2_loss, r2_alone, vif, effect, most_stable, least_stable, effect_alone,
    most_stable_alone, least_stable_alone, is_tangled
from feature_importance
join levels on feature_group = feature
where analysis = 'words' and subject = $ensemble
order by r2_loss desc, feature
