-- One row per feature of WALS.
-- topic: affixing or gender for the seven features that Burdick (2020) singles out; else NULL.
-- languages: Number of WALS entries that have a value for it.
select
    wals_feature,
    feature_name,
    area,
    case
        when wals_feature in ('26A', '51A', '69A') then 'affixing'
        when wals_feature in ('30A', '31A', '32A', '44A') then 'gender'
    end as topic,
    count(wals_code) as languages
from store.wals_features
left join store.wals_values using (wals_feature)
group by all
