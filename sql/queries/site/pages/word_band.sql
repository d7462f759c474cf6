-- The stability of words of like frequency
-- In 20 steps of 5 points.
select min(cast(stability * 20 + 1e-9 as integer), 19) as step, sum(words) as words
from stability_percentiles
where ensemble = :ensemble and k = :k and min_frequency = :min_frequency
group by step
order by step
