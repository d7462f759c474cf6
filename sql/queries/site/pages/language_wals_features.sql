-- The WALS features that are known for a study's languages
select wals_feature, feature_name, sum(languages) as languages
from stability_by_wals_value
where study = :study and k = :k
group by wals_feature, feature_name
order by cast(wals_feature as integer), wals_feature
