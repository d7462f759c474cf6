-- An ensemble's stability by frequency
select min_frequency, max_frequency, words, mean_stability, median_stability
from stability_by_frequency
where ensemble = :ensemble and k = :k
order by min_frequency
