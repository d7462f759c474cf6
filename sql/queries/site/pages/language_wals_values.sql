-- Stability by the values of one WALS feature
select
    value, languages, lowest_stability, lower_quartile, median_stability, upper_quartile, highest_stability
from stability_by_wals_value
where study = :study and k = :k and wals_feature = :feature
order by value_number
