-- Stability by the values of one WALS feature
select
    value, languages, min_stability, lower_quartile, median_stability, upper_quartile, max_stability
from stability_by_wals_value
where study = :study and k = :k and wals_feature = :feature
order by value_number
