-- One row per study, k and value of a WALS feature: how the scores of the languages with that value
-- are spread. Languages that share a WALS entry count once.
-- topic: affixing or gender for the seven features that Burdick (2020) singles out; else NULL.
-- languages: Number of languages with the value.
-- mean_stability: Mean of their scores, from 0 to 1.
-- lowest_stability: Lowest score.
-- lower_quartile: First quartile of the scores.
-- median_stability: Median score.
-- upper_quartile: Third quartile of the scores.
-- highest_stability: Highest score.
with entries as (
    select study, k, wals_code, avg(mean_stability) as score
    from translation_stability
    join store.wals_matches using (iso639_3)
    group by all
)

select
    study,
    k,
    wals_feature,
    feature_name,
    area,
    topic,
    value_number,
    value,
    count(*) as languages,
    avg(score) as mean_stability,
    min(score) as lowest_stability,
    quantile_cont(score, 0.25) as lower_quartile,
    median(score) as median_stability,
    quantile_cont(score, 0.75) as upper_quartile,
    max(score) as highest_stability
from entries
join store.wals_values using (wals_code)
join wals_features using (wals_feature)
group by all
