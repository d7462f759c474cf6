-- An ensemble's scores on the benchmarks
select distinct benchmark, method, metric, runs, mean_score, min_score, max_score, coverage
from quality_and_stability
where ensemble = :ensemble and mean_score is not null
order by metric, benchmark, method
